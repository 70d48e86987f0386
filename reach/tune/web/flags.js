/** The flags that the player holds in play, and whose numbers the sliders then show. */

import { element } from "reach/page.js";
import { make } from "./dom.js";

export class Flags {
  #box = element("#flags", HTMLElement);
  /** @type {{abilities: string[], inLevel: string[]}} */
  #offered = { abilities: [], inLevel: [] };
  /** @type {string[]} Ticked by hand. */
  chosen = [];
  /** @type {string[]} Picked up since play began. */
  #gained = [];
  #onHold;

  /** @param {(held: string[]) => void} onHold */
  constructor(onHold) {
    this.#onHold = onHold;
  }

  /** @param {{abilities?: string[], inLevel?: string[]}} names */
  offer(names) {
    Object.assign(this.#offered, names);
    this.#draw();
  }

  /** @param {string[]} names */
  choose(names) {
    this.chosen = names;
    this.#hold([]);
  }

  /** @param {string[]} names */
  gain(names) {
    const fresh = names.filter((name) => !this.#held.includes(name));
    if (fresh.length) this.#hold([...this.#gained, ...fresh]);
  }

  dropGained() {
    if (this.#gained.length) this.#hold([]);
  }

  get #held() {
    return [...this.chosen, ...this.#gained];
  }

  /** @param {string[]} gained */
  #hold(gained) {
    this.#gained = gained;
    this.#onHold(this.#held);
    this.#draw();
  }

  #draw() {
    const { abilities, inLevel } = this.#offered;
    const names = [...new Set([...abilities, ...inLevel, ...this.#held])];
    const focused = this.#box.querySelector(":focus")?.getAttribute("name");
    const boxes = names.map((name) => {
      const checked = this.#held.includes(name);
      const others = this.#held.filter((each) => each !== name);
      const onchange = () => this.choose(checked ? others : [...others, name]);
      return make("input", { type: "checkbox", name, checked, onchange });
    });
    const labels = boxes.map((box) => make("label", {}, box, ` ${box.name}`));
    element("div", HTMLElement, this.#box).replaceChildren(...labels);
    boxes.find(({ name }) => name === focused)?.focus();
    this.#box.hidden = !names.length;
  }
}
