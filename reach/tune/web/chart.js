/** The jump on flat ground, to scale on the level's tiles, with an apex and a landing to drag. */

import { element, elements } from "reach/page.js";
import { shape, short, through } from "./dom.js";

/** @import { Arc, Jump, Pair } from "./protocol.js" */
/** @typedef {(handle: string, to: Pair, gesture: unknown) => void} OnDrag */

const [LEFT, BOTTOM, TOP, RIGHT] = [34, 30, 26, 24];
const HEADROOM = 1.15; // over the saved arc, so that the scale holds still through small changes
const LEAST_CELL = 9; // pixels
const KEY_STEP = 4; // pixels of the chart
/** @type {Record<string, Pair>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

export class Chart {
  #svg;
  #plot;
  #handles;
  /** @type {Jump | null} */
  #jump = null;
  #scale = 1;
  /** Remembered, since to ask for it would make the browser lay out the page there and then. */
  #size = { width: 0, height: 0 };
  #isDragging = false;
  ghost = "saved";
  /** @type {Pair} */
  tile = [16, 16];

  /** @param {SVGSVGElement} svg @param {OnDrag} onDrag */
  constructor(svg, onDrag) {
    this.#svg = svg;
    this.#plot = element(".plot", SVGGElement, svg);
    this.#handles = elements(".handle", SVGCircleElement, svg);
    for (const handle of this.#handles) this.#follow(handle, onDrag);
    new ResizeObserver(() => {
      this.#size = { width: svg.clientWidth, height: svg.clientHeight };
      this.draw();
    }).observe(svg);
  }

  /** @param {Jump | null} jump */
  show(jump) {
    this.#jump = jump;
    this.draw();
  }

  draw() {
    const jump = this.#jump;
    this.#svg.style.visibility = jump ? "" : "hidden";
    if (!jump) return;
    const { now, match, body } = jump;
    const ghost = jump.ghosts[this.ghost];
    if (!this.#isDragging) this.#fit(jump, [now, ghost, match?.arc]);
    const [width, height] = [body[0] * this.#scale, body[1] * this.#scale];
    const [x, y] = this.#at([0, 0]);
    const beads = now.full.filter((_, index) => index % Math.ceil(now.full.length / 24) === 0);
    this.#plot.replaceChildren(
      this.#grid(),
      shape("path", { class: "ground", d: `M0,${y}H${this.#size.width}` }),
      shape("rect", { class: "body", x: x - width / 2, y: y - height, width, height, rx: 2 }),
      ...this.#curves(match?.arc, "target"),
      ...this.#curves(ghost, "ghost"),
      ...this.#curves(now, "now"),
      shape("path", { class: "beads", d: beads.map((at) => through([this.#at(at)])).join("") }),
      ...this.#labels(now),
    );
    for (const handle of this.#handles) {
      const [cx, cy] = this.#at(this.#point(handle));
      handle.setAttribute("cx", String(cx));
      handle.setAttribute("cy", String(cy));
    }
  }

  /** @param {Jump} jump @param {(Arc | undefined)[]} arcs */
  #fit(jump, arcs) {
    /** @param {(arc: Arc) => number} size */
    const most = (size) =>
      Math.max(
        HEADROOM * size(jump.ghosts.saved ?? jump.now),
        ...arcs.map((a) => (a ? size(a) : 0)),
      );
    const across = (this.#size.width - LEFT - RIGHT) / most((arc) => landing(arc)[0]);
    const up = (this.#size.height - TOP - BOTTOM) / most((arc) => arc.apex[1]);
    this.#scale = Math.max(Math.min(across, up, 100), 1e-6);
  }

  #grid() {
    const { width, height } = this.#size;
    const [across = 1, up = 1] = this.tile.map((size) => {
      const pixels = size * this.#scale;
      return pixels * Math.ceil(LEAST_CELL / pixels);
    });
    const lines = [];
    for (let x = LEFT % across; x < width; x += across) lines.push(`M${x},0V${height - BOTTOM}`);
    for (let y = height - BOTTOM; y > 0; y -= up) lines.push(`M0,${y}H${width}`);
    return shape("path", { class: "grid", d: lines.join("") });
  }

  /** @param {Arc | undefined} arc @param {string} kind */
  #curves(arc, kind) {
    return Object.entries(arc ? { tap: arc.tap, full: arc.full } : {}).map(([name, points]) =>
      shape("path", { class: `${kind} ${name}`, d: through(points.map((at) => this.#at(at))) }),
    );
  }

  /** @param {Arc} arc */
  #labels(arc) {
    const [height, distance] = [arc.apex[1], landing(arc)[0]];
    const tap = Math.max(...arc.tap.map(([, y]) => y));
    /** @param {Pair} point @param {number} below @param {string} text */
    const label = (point, below, text, kind = "") => {
      const [x, y] = this.#at(point);
      const half = text.length * 3.2;
      const inside = Math.max(Math.min(x, this.#size.width - half), half + 4);
      return shape("text", { class: kind, x: inside, y: y + below }, text);
    };
    /** @param {number} pixels @param {number} tile */
    const length = (pixels, tile) => `${short(pixels, 3)} px · ${(pixels / tile).toFixed(1)} tiles`;
    const labels = [
      label(arc.apex, -13, length(height, this.tile[1])),
      label(landing(arc), 22, `${length(distance, this.tile[0])} · ${arc.seconds.toFixed(2)} s`),
    ];
    const over = /** @type {Pair} */ ([(arc.tap.at(-1)?.[0] ?? 0) * 0.8, tap]);
    if (tap < height * 0.75) labels.push(label(over, -6, `tap ${short(tap, 3)}`, "minor"));
    return labels;
  }

  /** @param {SVGCircleElement} handle @param {OnDrag} onDrag */
  #follow(handle, onDrag) {
    const name = handle.dataset.handle ?? "";
    let gesture = {};
    handle.onpointerdown = (event) => {
      handle.setPointerCapture(event.pointerId);
      [gesture, this.#isDragging] = [{}, true];
    };
    handle.onpointermove = ({ clientX, clientY }) => {
      if (!this.#isDragging) return;
      const { left, bottom } = this.#svg.getBoundingClientRect();
      const [x, y] = [clientX - left - LEFT, bottom - BOTTOM - clientY];
      onDrag(name, [x / this.#scale, y / this.#scale], gesture);
    };
    handle.onlostpointercapture = () => {
      this.#isDragging = false;
      this.draw();
    };
    handle.onkeydown = (event) => {
      const arrow = ARROWS[event.key];
      if (!arrow || event.defaultPrevented) return;
      event.preventDefault();
      const [[x, y], step] = [this.#point(handle), Math.max(KEY_STEP / this.#scale, 1)];
      onDrag(name, [x + arrow[0] * step, y + arrow[1] * step], {});
    };
  }

  /** @param {SVGCircleElement} handle @returns {Pair} */
  #point(handle) {
    const arc = this.#jump?.now;
    if (!arc) return [0, 0];
    return handle.dataset.handle === "apex" ? arc.apex : landing(arc);
  }

  /** @param {Pair} point @returns {Pair} */
  #at([x, y]) {
    return [LEFT + x * this.#scale, this.#size.height - BOTTOM - y * this.#scale];
  }
}

/** @param {Arc} arc @returns {Pair} */
function landing(arc) {
  return arc.full.at(-1) ?? [0, 0];
}
