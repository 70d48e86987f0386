/** What every page needs: its elements, and its theme. */

const THEME_KEY = "reach-theme";

/**
 * @template {Element} T
 * @param {string} selector @param {new () => T} kind @param {ParentNode} within
 * @returns {T[]}
 */
export function elements(selector, kind, within = document) {
  return [...within.querySelectorAll(selector)].flatMap((each) =>
    each instanceof kind ? each : [],
  );
}

/**
 * @template {Element} T
 * @param {string} selector @param {new () => T} kind @param {ParentNode} within
 * @returns {T}
 */
export function element(selector, kind, within = document) {
  const [found] = elements(selector, kind, within);
  if (!found) throw new Error(`the page has no ${selector}`);
  return found;
}

/** The theme is the system's, unless the button has chosen the other. @param {HTMLElement} button */
export function followTheme(button) {
  const system = matchMedia("(prefers-color-scheme: dark)");
  let chosen = withStorage((storage) => storage.getItem(THEME_KEY));
  const isDark = () => (chosen ? chosen === "dark" : system.matches);
  const apply = () => {
    document.documentElement.dataset.theme = isDark() ? "dark" : "light";
    button.ariaPressed = String(isDark());
  };
  button.addEventListener("click", () => {
    const other = isDark() ? "light" : "dark";
    chosen = isDark() === system.matches ? other : "";
    withStorage((storage) => storage.setItem(THEME_KEY, chosen ?? ""));
    apply();
  });
  system.addEventListener("change", apply);
  button.hidden = false;
  apply();
}

/** A browser may deny storage to a file. @template T @param {(storage: Storage) => T} use */
export function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}
