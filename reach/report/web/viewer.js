/** Pans and zooms any element on a stage. Keys are left to the page, which may need them for play. */

import { centredOn, filling, fitted, following, keptInView, middle, zoomed } from "reach/camera.js";
import { followPointers, ZOOM_STEP } from "reach/gestures.js";
import { element } from "reach/page.js";

/** @import { Camera, Point, Size } from "reach/camera.js" */

export class Viewer {
  #stage;
  #content;
  #readout = document.createElement("output");
  /** @type {Size} */
  #size = { width: 1, height: 1 };
  /** @type {Camera | null} Null while the content is fitted, so that it follows a resize. */
  #moved = null;

  /** @param {HTMLElement} stage Has the class "stage", and a child with the class "content". */
  constructor(stage) {
    this.#stage = stage;
    this.#content = element(".content", HTMLElement, stage);
    const tools = document.createElement("div");
    tools.className = "tools";
    tools.append(
      button("−", "Zoom out", "-", () => this.zoom(1 / ZOOM_STEP)),
      this.#readout,
      button("+", "Zoom in", "+", () => this.zoom(ZOOM_STEP)),
      button("Fit", "Fit", "0", () => this.fit()),
    );
    this.#readout.ariaLive = "off";
    stage.append(tools);
    stage.tabIndex = 0;
    followPointers(stage, this);
    new ResizeObserver(() => this.moveTo(this.#moved)).observe(stage);
  }

  /** What `moveTo` takes to come back here. */
  get place() {
    return this.#moved;
  }

  get camera() {
    return this.#moved ?? fitted(this.#size, this.#room);
  }

  /** Starts over with content of another size. @param {Size} size */
  show(size) {
    this.#size = size;
    this.fit();
  }

  fit() {
    this.moveTo(null);
  }

  /** @param {number} x @param {number} y */
  pan(x, y) {
    const { camera } = this;
    this.moveTo({ ...camera, x: camera.x + x, y: camera.y + y });
  }

  /** @param {number} factor @param {Point} about Of the stage. */
  zoom(factor, about = middle(this.#room)) {
    this.moveTo(zoomed(this.camera, factor, about, this.#size, this.#room));
  }

  /** @param {Point} point Of the content. @param {number} scale */
  centre(point, scale) {
    this.moveTo(centredOn(point, scale, this.#room));
  }

  /** Pans no more than keeps a point of the content well inside the stage. @param {Point} point */
  follow(point) {
    const { camera } = this;
    const next = filling(following(camera, point, this.#room), this.#size, this.#room);
    if (next.x !== camera.x || next.y !== camera.y) this.moveTo(next);
  }

  /** The point of the content that is under the pointer. @param {MouseEvent} event */
  pointAt({ clientX, clientY }) {
    const { left, top } = this.#stage.getBoundingClientRect();
    const { x, y, scale } = this.camera;
    return { x: (clientX - left - x) / scale, y: (clientY - top - y) / scale };
  }

  /** @param {Camera | null} camera */
  moveTo(camera) {
    this.#moved = camera && keptInView(camera, this.#size, this.#room);
    const { x, y, scale } = this.camera;
    this.#content.style.transform = `translate(${x}px, ${y}px) scale(${scale})`;
    this.#content.style.imageRendering = scale > 3 ? "pixelated" : "auto";
    this.#content.style.setProperty("--scale", String(scale));
    this.#readout.value = `${Math.round(scale * 100)}%`;
  }

  get #room() {
    return { width: this.#stage.clientWidth, height: this.#stage.clientHeight };
  }
}

/** @param {string} text @param {string} name @param {string} key @param {() => void} action */
function button(text, name, key, action) {
  const made = document.createElement("button");
  Object.assign(made, { type: "button", textContent: text, ariaLabel: name, onclick: action });
  made.title = `${name} (${key})`;
  return made;
}
