/** Undo, reset, Save and copying out. */

import { element, elements } from "reach/page.js";
import { make, short } from "./dom.js";

/** @import { Link } from "./link.js" */
/** @import { Edit, Tuning } from "./protocol.js" */

const TRAVEL = "through the history"; // the gesture of an undo or a redo

export class Keeping {
  #link;
  /** @type {Edit[][]} */
  #past = [];
  /** @type {Edit[][]} */
  #future = [];
  /** @type {Edit[]} */
  edits = [];
  /** @type {unknown} */
  #gesture = null;

  /** @param {Link} link */
  constructor(link) {
    this.#link = link;
    button("undo").onclick = () => this.#travel(this.#past, this.#future);
    button("redo").onclick = () => this.#travel(this.#future, this.#past);
    button("reset").onclick = () => link.change({ type: "open", edits: [] });
    button("save").onclick = () => link.change({ type: "save" });
    addEventListener("keydown", (event) => {
      const names = { z: event.shiftKey ? "redo" : "undo", y: "redo", s: "save" };
      const name = /** @type {Record<string, string>} */ (names)[event.key.toLowerCase()];
      if (!name || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      if (name !== "save") return button(name).click();
      const focused = document.activeElement; // a number that is half typed counts too
      if (focused instanceof HTMLInputElement) focused.blur();
      link.change({ type: "save" });
    });
    followExports();
  }

  /** @param {Tuning} tuning */
  show({ edits, jump, news }) {
    const now = edits.map(({ place, value, entry }) => ({ place, value, entry }));
    const gesture = this.#link.answered?.gesture;
    if (news) [this.#past, this.#future] = [[], []];
    else if (gesture && gesture !== TRAVEL && JSON.stringify(now) !== JSON.stringify(this.edits)) {
      if (gesture !== this.#gesture) this.#past.push(this.edits);
      [this.#gesture, this.#future] = [gesture, []];
    }
    if (gesture !== TRAVEL || this.#link.isSettled) this.edits = now;
    button("undo").disabled = !this.#past.length;
    button("redo").disabled = !this.#future.length;
    button("reset").disabled = button("save").disabled = !edits.length;
    button("export").disabled = !jump;
    element("#unsaved", HTMLElement).hidden = !edits.length;
    element("#unsaved ul", HTMLElement).replaceChildren(
      ...edits.map(({ name, before, value }) => {
        const change = `${before ?? "unset"} → ${short(value, 9)}`;
        return make("li", {}, make("code", {}, name), make("span", {}, change));
      }),
    );
    for (const text of elements("[data-text]", HTMLElement)) {
      text.textContent = jump?.exports[text.dataset.text ?? ""] ?? "";
    }
  }

  /** @param {Edit[][]} from @param {Edit[][]} to */
  #travel(from, to) {
    const edits = from.pop();
    if (!edits) return;
    to.push(this.edits);
    [this.edits, this.#gesture] = [edits, null];
    this.#link.change({ type: "open", edits }, TRAVEL);
  }
}

/** @param {string} id */
function button(id) {
  return element(`#${id}`, HTMLButtonElement);
}

function followExports() {
  const copiers = elements("[data-copy]", HTMLElement);
  button("export").onclick = () => {
    for (const copier of copiers) copier.textContent = "Copy";
    element("#exports", HTMLDialogElement).showModal();
  };
  for (const copier of copiers) {
    copier.onclick = async () => {
      const text = element(`[data-text=${copier.dataset.copy}]`, HTMLElement);
      try {
        await navigator.clipboard.writeText(text.textContent);
        copier.textContent = "Copied";
      } catch {
        getSelection()?.selectAllChildren(text);
        copier.textContent = "Press Ctrl+C";
      }
    };
  }
}
