/** The report's behaviour. Without it, the page still reads, and a picture is a plain link. */

import { Gallery } from "reach/gallery.js";
import { element, elements, followTheme } from "reach/page.js";

/** @import { Shown } from "reach/gallery.js" */
/** @typedef {{collapsed: string[], level?: string, top: number, shown: Shown | null}} Place */

const POLL_MS = 400;
const IDLE_POLL_MS = 2000;

const root = document.documentElement;
const levels = elements(".level", HTMLDetailsElement);
const gallery = new Gallery();

followTheme(element(".theme", HTMLElement));
followLinks();
for (const button of elements(".collapse", HTMLElement)) collapseWith(button);
if (history.state) returnTo(history.state);
if (root.dataset.live) poll(root.dataset.live);

/** A link opens its level, and the list marks the levels that are in view. */
function followLinks() {
  for (const room of elements(".map a", HTMLAnchorElement)) {
    const level = levels.find((each) => `#${each.id}` === room.getAttribute("href"));
    room.addEventListener("click", () => level?.setAttribute("open", ""));
  }
  const links = elements("nav a", HTMLAnchorElement);
  for (const [index, level] of levels.entries()) {
    const link = links[index];
    if (!link) continue;
    link.addEventListener("click", () => {
      level.open = true;
    });
    const mark = (/** @type {IntersectionObserverEntry[]} */ seen) => {
      link.ariaCurrent = seen.at(-1)?.isIntersecting ? "location" : null;
    };
    new IntersectionObserver(mark, { rootMargin: "-25% 0px -74%" }).observe(level);
  }
}

/** @param {HTMLElement} button */
function collapseWith(button) {
  const anyIsOpen = () => levels.some((level) => level.open);
  button.hidden = false;
  button.addEventListener("click", () => {
    const open = !anyIsOpen();
    for (const level of levels) level.open = open;
  });
  const relabel = () => {
    button.textContent = anyIsOpen() ? "Collapse all" : "Expand all";
  };
  document.addEventListener("toggle", relabel, { capture: true });
}

/** Loads the script that `reach check --watch` rewrites after each check. @param {string} source */
function poll(source) {
  const script = document.createElement("script");
  /** @param {boolean} isWatching */
  const then = (isWatching) => {
    script.remove();
    element(".live", HTMLElement).classList.toggle("stopped", !isWatching);
    if (Number(root.dataset.latest) > Number(root.dataset.revision)) reload();
    else setTimeout(poll, isWatching ? POLL_MS : IDLE_POLL_MS, source);
  };
  script.onload = () => then(true);
  script.onerror = () => then(false);
  script.src = `${source}?${Date.now()}`;
  document.head.append(script);
}

/** Levels change their order, so the reader's place is kept by level. An error page has none. */
function reload() {
  if (levels.length) {
    const inView = scrollY ? levels.find((each) => each.getBoundingClientRect().bottom > 40) : null;
    /** @type {Place} */
    const place = {
      collapsed: levels.filter((level) => !level.open).map((level) => level.id),
      level: inView?.id,
      top: inView?.getBoundingClientRect().top ?? 0,
      shown: gallery.shown,
    };
    history.scrollRestoration = "manual";
    history.replaceState(place, "", location.href.split("#")[0]);
  }
  location.reload();
}

/** @param {Place} place */
function returnTo({ collapsed, level, top, shown }) {
  if (!levels.length) return;
  for (const each of levels) each.open = !collapsed.includes(each.id);
  const inView = levels.find((each) => each.id === level);
  if (inView) scrollBy(0, inView.getBoundingClientRect().top - top);
  if (shown) gallery.restore(shown);
  history.replaceState(null, "");
  // Any sooner, the browser would go back to the old offset.
  const handBack = () => Object.assign(history, { scrollRestoration: "auto" });
  addEventListener("pageshow", () => setTimeout(handBack));
}
