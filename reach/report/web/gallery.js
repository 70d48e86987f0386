/** The report's pictures, one at a time in a viewer that fills the window. */

import { followKeys } from "reach/gestures.js";
import { element, elements } from "reach/page.js";
import { Viewer } from "reach/viewer.js";

/** @import { Camera, Point } from "reach/camera.js" */
/** @typedef {{name: string | undefined, camera: Camera | null}} Shown */
/** @typedef {[number, number, number, number, number, number, number]} View As in signature.py. */

const CLOSE_UP = 2;

export class Gallery {
  #dialog = element("dialog", HTMLDialogElement);
  #stage = element(".stage", HTMLElement);
  #spot = element(".spot", HTMLElement);
  #previous = element(".previous", HTMLButtonElement);
  #next = element(".next", HTMLButtonElement);
  #viewer = new Viewer(this.#stage);
  #links = elements("a.picture", HTMLAnchorElement);
  #index = 0;

  constructor() {
    for (const [index, link] of this.#links.entries()) {
      link.addEventListener("click", (event) => {
        if (event.ctrlKey || event.metaKey || event.shiftKey) return;
        event.preventDefault();
        this.#open(index);
      });
      for (const button of elements(".show", HTMLElement, link.parentElement ?? link)) {
        const point = inPicture(link, Number(button.dataset.x), Number(button.dataset.y));
        button.hidden = !point;
        if (point) button.addEventListener("click", () => this.#openAt(index, point));
      }
    }
    this.#previous.addEventListener("click", () => this.#open(this.#index - 1));
    this.#next.addEventListener("click", () => this.#open(this.#index + 1));
    this.#dialog.addEventListener("keydown", ({ key }) => {
      if (key === "PageUp") this.#previous.click();
      if (key === "PageDown") this.#next.click();
    });
    followKeys(this.#dialog, this.#viewer);
  }

  /** @returns {Shown | null} */
  get shown() {
    const name = this.#links[this.#index]?.dataset.name;
    return this.#dialog.open ? { name, camera: this.#viewer.place } : null;
  }

  /** @param {Shown} shown */
  restore({ name, camera }) {
    this.#open(this.#links.findIndex((link) => link.dataset.name === name));
    this.#viewer.moveTo(camera);
  }

  /** @param {number} index */
  #open(index) {
    const link = this.#links[index];
    if (!link) return;
    this.#index = index;
    const small = element("img", HTMLImageElement, link);
    const [width, height] = ["width", "height"].map((side) => Number(small.getAttribute(side)));
    const size = { width: width ?? 1, height: height ?? 1 };
    const large = element("img", HTMLImageElement, this.#stage);
    Object.assign(large, size, { src: small.src, alt: small.alt });
    element(".title", HTMLElement, this.#dialog).textContent = link.dataset.name ?? "";
    this.#previous.disabled = index === 0;
    this.#next.disabled = index === this.#links.length - 1;
    this.#spot.hidden = true;
    if (!this.#dialog.open) this.#dialog.showModal();
    this.#stage.focus();
    this.#viewer.show(size);
  }

  /** @param {number} index @param {Point} point */
  #openAt(index, point) {
    this.#open(index);
    Object.assign(this.#spot.style, { left: `${point.x}px`, top: `${point.y}px` });
    this.#spot.hidden = false;
    this.#viewer.centre(point, Math.min(CLOSE_UP, this.#stage.clientWidth / 500));
  }
}

/**
 * Where a point of the map is drawn. A long map is cut into several views.
 * @param {HTMLElement} link @param {number} x @param {number} y
 * @returns {Point | null}
 */
function inPicture(link, x, y) {
  /** @type {View[]} */
  const views = JSON.parse(link.dataset.views ?? "[]");
  for (const [left, top, right, bottom, cornerX, cornerY, scale] of views) {
    if (left <= x && x <= right && top <= y && y <= bottom) {
      return { x: cornerX + (x - left) * scale, y: cornerY + (y - top) * scale };
    }
  }
  return null;
}
