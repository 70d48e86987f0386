/** Shows the frames that the simulator sends, be they played by hand or along a route. */

import { element } from "reach/page.js";
import { Controls, hint } from "./controls.js";
import { make, through } from "./dom.js";

/** @import { Flags } from "./flags.js" */
/** @import { Level } from "./level.js" */
/** @import { Link } from "./link.js" */
/** @import { Exit, Frame, Mark, Pair } from "./protocol.js" */
/** @typedef {"idle" | "starting" | "playing" | "finding" | "watching"} Mode */

const TRAIL = 150; // frames
const BODIES_IN_VIEW = 13; // from the top of the stage to its bottom
const LEGEND = {
  reachable: "reachable",
  unreachable: "out of reach",
  trap: "trap",
  before: "as saved",
};

export class Play {
  #link;
  #level;
  #flags;
  #controls;
  #button = element("#play", HTMLButtonElement);
  #player = element(".player", HTMLElement);
  #trail = element(".trail", SVGPathElement);
  /** @type {Mode} */
  #mode = "idle";
  /** @type {Pair | null} */
  #near = null;
  /** @type {Pair[]} */
  #path = [];
  /** @type {Set<string>} */
  #taken = new Set();
  /** @type {Frame | null} */
  #last = null;
  #replay = 0;
  /** @type {Exit | null} Taken, while the level behind it is being opened. */
  #exit = null;

  /** @param {Link} link @param {Level} level @param {Flags} flags @param {(text: string) => void} onProblem */
  constructor(link, level, flags, onProblem) {
    this.#flags = flags;
    this.#link = link;
    this.#level = level;
    const toggle = () => (this.#mode === "idle" ? this.start(null) : this.stop());
    this.#controls = new Controls(
      (move, held) => link.command({ type: "steer", move, held }),
      toggle,
    );
    this.#button.onclick = toggle;
    level.stage.addEventListener("keydown", (event) => this.#press(event));
    addEventListener("keydown", ({ code, ctrlKey, metaKey }) => {
      if (code === "Escape") this.stop();
      if (code === "KeyR" && this.#mode === "playing" && !ctrlKey && !metaKey)
        this.start(this.#near);
    });
    link.on("playing", () => this.#mode === "starting" && this.#enter("playing"));
    link.on("buttons", ({ names }) => {
      this.#controls.bind(names);
      this.#explain();
    });
    link.on("frame", ({ frame }) => this.#mode === "playing" && this.#show(frame));
    link.on("route", ({ frames, tick_rate }) => this.#playBack(frames, tick_rate));
    link.on("stopped", ({ problem }) => {
      this.#enter("idle");
      onProblem(problem);
    });
    this.#enter("idle");
  }

  /** @param {boolean} hasLevel */
  allow(hasLevel) {
    this.#button.disabled = !hasLevel;
    if (!hasLevel) this.stop();
  }

  /** Play ends with its level, unless the player has left for the next. @param {string} next */
  leave(next) {
    if (this.#exit?.level !== next) this.allow(false);
  }

  /** @param {Pair | null} near A point by a ledge, or null for the spawn. */
  start(near) {
    if (this.#button.disabled) return;
    this.#flags.dropGained();
    this.#near = near;
    this.#enter("starting");
    this.#link.command({ type: "start", near });
    this.#level.stage.focus({ preventScroll: true });
  }

  /** @param {Exit} exit */
  #goThrough(exit) {
    this.#enter("starting");
    [this.#exit, this.#near] = [exit, exit.point];
    this.#link.change({ type: "open", level: exit.level });
  }

  /** @param {Mark} mark */
  watch({ bounds }) {
    this.#enter("finding");
    this.#link.command({ type: "watch", bounds });
  }

  stop() {
    if (this.#mode !== "idle") this.#link.command({ type: "stop" });
    this.#flags.dropGained();
    this.#enter("idle");
  }

  /** A route holds only for the numbers that it was found with. */
  forgetRoute() {
    if (this.#mode === "finding" || this.#mode === "watching") this.stop();
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (event.target !== this.#level.stage || event.ctrlKey || event.metaKey) return;
    const side = { PageDown: 1, PageUp: -1 }[event.key];
    if (event.key === "Enter") this.start(null);
    else if (side) this.start(this.#nextLedge(side));
    else return;
    event.preventDefault();
  }

  /** The middle of the next ledge to the right of the last start, or to its left. @param {number} side */
  #nextLedge(side) {
    /** @param {Pair} a @param {Pair} b */
    const order = (a, b) => side * (a[0] - b[0] || a[1] - b[1]);
    const middles = this.#level.ledges.map(({ points }) => {
      const [[x0, y0] = [0, 0], [x1, y1] = [x0, y0]] = points.slice((points.length - 1) >> 1);
      return /** @type {Pair} */ ([(x0 + x1) / 2, (y0 + y1) / 2]);
    });
    const from = this.#near;
    return middles.sort(order).find((at) => from && order(at, from) > 0) ?? middles[0] ?? null;
  }

  /** @param {Mode} mode */
  #enter(mode) {
    [this.#mode, this.#exit] = [mode, null];
    this.#level.stage.dataset.mode = mode;
    this.#button.textContent = mode === "idle" ? "Play" : "Stop";
    this.#controls.activate(mode === "starting" || mode === "playing");
    cancelAnimationFrame(this.#replay);
    this.#last = null;
    this.#player.hidden = true;
    this.#beginAttempt();
    this.#explain();
  }

  #beginAttempt() {
    this.#path = [];
    this.#trail.setAttribute("d", "");
    this.#taken.clear();
    this.#level.markTaken(this.#taken);
  }

  #explain() {
    const stop = hint("Esc", "stop");
    const playing = [...this.#controls.legend(), hint("R", "restart"), stop];
    const lines = Object.entries(LEGEND).map(([name, text]) =>
      make("span", {}, make("i", { className: name }), text),
    );
    const words = {
      idle: [make("span", {}, "Click a ledge to play there, or a target to watch"), ...lines],
      starting: playing,
      playing,
      finding: [make("span", {}, "Finding the route…"), stop],
      watching: [make("span", {}, "The most forgiving route, as the simulator plays it"), stop],
    };
    element("#keys", HTMLElement).replaceChildren(...words[this.#mode]);
  }

  /** @param {Frame[]} frames @param {number} rate */
  #playBack(frames, rate) {
    if (this.#mode !== "finding") return;
    this.#enter("watching");
    const start = performance.now();
    let shown = 0;
    const step = () => {
      const due = Math.floor(((performance.now() - start) / 1000) * rate) + 1;
      for (const frame of frames.slice(shown, due)) this.#show(frame);
      shown = due;
      if (shown < frames.length) this.#replay = requestAnimationFrame(step);
    };
    step();
  }

  /** @param {Frame} frame */
  #show(frame) {
    const { x, y, size, fate = "", touching = [] } = frame;
    const [width, height] = size;
    if (this.#last?.fate && !fate) this.#beginAttempt();
    if (this.#last) this.#level.follow([x, y]);
    else this.#level.closeIn([x, y - height / 2], BODIES_IN_VIEW * height);
    const { style, dataset } = this.#player;
    const translate = `${x - width / 2}px ${y - height}px`;
    Object.assign(style, { translate, width: `${width}px`, height: `${height}px` });
    Object.assign(dataset, { x, y, fate, tick: frame.tick ?? 0 });
    if (frame.did) dataset.did = frame.did;
    const stride = x - (this.#last?.x ?? x);
    if (stride) dataset.facing = stride > 0 ? "right" : "left";
    this.#player.hidden = false;
    if (stride || y !== this.#last?.y) {
      this.#path.push([x, y]);
      if (this.#mode === "playing" && this.#path.length > TRAIL) this.#path.shift();
      this.#trail.setAttribute("d", through(this.#path));
    }
    for (const bounds of touching) this.#taken.add(String(bounds));
    if (touching.length) this.#level.markTaken(this.#taken);
    if (frame.gives && this.#mode === "playing") this.#flags.gain(frame.gives);
    if (frame.movers) this.#level.moveMovers(frame.movers);
    this.#last = frame;
    if (frame.exit) this.#goThrough(frame.exit);
  }
}
