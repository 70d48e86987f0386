/** The open level: its art, and the verdict drawn over it. */

import { followKeys, followTaps } from "reach/gestures.js";
import { element, elements } from "reach/page.js";
import { Viewer } from "reach/viewer.js";
import { make, shape, through } from "./dom.js";

/** @import { Bounds, Fault, Ledge, Mark, Pair, Scene, View } from "./protocol.js" */

const TAP_REACH = 28; // pixels from a ledge
/** @type {Record<string, string>} */
const SIGNS = { goal: "★", pickup: "", forbidden: "!" };

export class Level {
  stage = element(".stage", HTMLElement);
  #viewer = new Viewer(this.stage);
  #content = element(".content", HTMLElement, this.stage);
  /** @type {Scene | null} */
  #scene = null;
  /** @type {Map<Element, Mark>} */
  #pins = new Map();
  /** @type {Ledge[]} */
  ledges = [];

  /** @param {(point: Pair) => void} onLedge @param {(mark: Mark) => void} onMark */
  constructor(onLedge, onMark) {
    followKeys(this.stage, this.#viewer);
    followTaps(this.stage, (press) => {
      const mark = press.target instanceof Element && this.#pins.get(press.target);
      const point = this.#ledgeNear(press);
      if (mark) onMark(mark);
      else if (point) onLedge(point);
    });
    this.stage.addEventListener("pointermove", (event) => {
      this.stage.classList.toggle("on-ledge", !event.buttons && this.#ledgeNear(event) !== null);
    });
  }

  get name() {
    return this.#scene?.level;
  }

  /** The view stays where it is while the same map changes. @param {Scene} scene */
  show(scene) {
    const { bounds, has_art, movers, gone } = scene.layout;
    const [left, top, right, bottom] = bounds;
    const size = { width: right - left, height: bottom - top };
    const before = this.#scene;
    this.#scene = scene;
    this.#content.hidden = false;
    Object.assign(this.#content.style, { width: `${size.width}px`, height: `${size.height}px` });
    this.#part(".drawing").setAttribute("viewBox", `${left} ${top} ${size.width} ${size.height}`);
    for (const part of elements(".pins, .callouts, .player", HTMLElement, this.#content)) {
      Object.assign(part.style, { left: `${-left}px`, top: `${-top}px` });
    }
    for (const name of ["bare", "shapes", ...(before?.version === scene.version ? [] : ["art"])]) {
      this.#part(`img.${name}`).setAttribute("src", `/scenes/${scene.name}/${name}.png`);
    }
    this.#part(".movers").replaceChildren(
      ...gone.map((block) => shape("rect", { class: "gone", ...boxOf(block) })),
      ...movers.map((mover) => shape("path", { class: "rail", d: through(railOf(mover)) })),
      ...movers.map((mover) => shape("rect", { class: "mover", ...boxOf(mover.bounds) })),
    );
    this.moveMovers(movers.map(({ path }) => path[0] ?? [0, 0]));
    if (before?.level !== scene.level || String(before.layout.bounds) !== String(bounds)) {
      element("#show-shapes", HTMLInputElement).checked = !has_art;
      this.#viewer.show(size);
    }
  }

  /** Nothing of one level may be left over another. */
  clear() {
    this.#scene = null;
    this.#content.hidden = true;
    for (const picture of elements("img", HTMLElement, this.#content))
      picture.removeAttribute("src");
    this.showView(null);
    this.showEnvelope("");
    this.showFault(null, [0, 0]);
  }

  /** @param {View | null} view */
  showView(view) {
    this.ledges = view?.ledges ?? [];
    /** @param {string} name @param {(ledge: Ledge) => boolean} holds */
    const path = (name, holds) => {
      const lines = this.ledges.filter(holds).map(({ points }) => through(points));
      return shape("path", { class: name, d: lines.join("") });
    };
    this.#part(".ledges").replaceChildren(
      path("halo", () => true),
      path("reachable", ({ reachable, trap }) => reachable && !trap),
      path("unreachable", ({ reachable }) => !reachable),
      path("trap", ({ trap }) => trap !== null),
    );
    this.#pins = new Map((view?.marks ?? []).map((mark) => [pinOf(mark), mark]));
    this.#part(".pins").replaceChildren(...this.#pins.keys());
  }

  /** @param {string} picture A data URL. */
  showEnvelope(picture) {
    if (picture) this.#part(".envelope").setAttribute("src", picture);
    else this.#part(".envelope").removeAttribute("src");
  }

  /** The jump as it was, the same inputs now, and by how much it misses. @param {Fault | null} fault @param {Pair} body */
  showFault(fault, [width, height]) {
    const { take_off, closest, needed } = fault?.miss ?? {};
    const parts = [
      shape("path", { class: "halo", d: through(fault?.old_path ?? []) }),
      shape("path", { class: "before", d: through(fault?.old_path ?? []) }),
      shape("path", { class: "halo", d: through(fault?.new_path ?? []) }),
      shape("path", { class: "after", d: through(fault?.new_path ?? []) }),
    ];
    if (take_off && closest && needed) {
      const [x, y] = [closest[0] - width / 2, closest[1] - height];
      if (!fault?.new_path.length) {
        parts.push(shape("path", { class: "approach", d: through([take_off, closest]) }));
      }
      parts.push(shape("rect", { class: "closest", x, y, width, height }));
      parts.push(shape("path", { class: "shortfall", d: through([closest, needed]) }));
    }
    this.#part(".fault").replaceChildren(...parts);
    const above = /** @type {Pair} */ ([fault?.at[0] ?? 0, (fault?.at[1] ?? 0) - height]);
    const callout = fault && pinned(make("div", { className: "callout" }, fault.label), above);
    this.#part(".callouts").replaceChildren(callout ?? "");
  }

  /** @param {Pair[]} offsets */
  moveMovers(offsets) {
    for (const [index, mover] of elements(".mover", SVGElement, this.#content).entries()) {
      mover.setAttribute("transform", `translate(${offsets[index] ?? 0})`);
    }
  }

  /** @param {Set<string>} taken The bounds of pickups, as text. */
  markTaken(taken) {
    for (const [pin, { bounds }] of this.#pins)
      pin.classList.toggle("taken", taken.has(`${bounds}`));
  }

  /** Comes at least so near that the stage is `tall` map pixels high. @param {Pair} point @param {number} tall */
  closeIn(point, tall) {
    const scale = Math.max(this.#viewer.camera.scale, this.stage.clientHeight / tall);
    this.#viewer.centre(this.#inContent(point), scale);
    this.follow(point);
  }

  /** @param {Pair} point */
  follow(point) {
    this.#viewer.follow(this.#inContent(point));
  }

  /** @param {Pair} point */
  #inContent([x, y]) {
    const [left = 0, top = 0] = this.#scene?.layout.bounds ?? [];
    return { x: x - left, y: y - top };
  }

  /** @param {MouseEvent} event @returns {Pair | null} */
  #ledgeNear(event) {
    const [at, origin] = [this.#viewer.pointAt(event), this.#inContent([0, 0])];
    const [x, y] = [at.x - origin.x, at.y - origin.y];
    const reach = TAP_REACH / this.#viewer.camera.scale;
    /** @param {Pair} from @param {Pair} to */
    const isNear = ([x0, y0], [x1, y1]) => {
      const share = Math.min(Math.max((x - x0) / (x1 - x0 || 1), 0), 1);
      return Math.hypot(x0 + share * (x1 - x0) - x, y0 + share * (y1 - y0) - y) < reach;
    };
    /** @param {Ledge} ledge */
    const isHit = ({ points }) => points.some((from, i) => isNear(from, points[i + 1] ?? from));
    return this.ledges.some(isHit) ? [x, y] : null;
  }

  /** @param {string} selector */
  #part(selector) {
    return element(selector, Element, this.#content);
  }
}

/** @param {Mark} mark */
export function nameOf({ role, name }) {
  return name && name !== role ? `${role} “${name}”` : role;
}

/** @param {Mark} mark */
function pinOf(mark) {
  const { role, reachable, bounds } = mark;
  const isWrong = reachable === (role === "forbidden");
  const title = `${nameOf(mark)}: ${reachable ? "click to watch its route" : "out of reach"}`;
  const className = `pin ${role} ${isWrong ? "wrong" : ""}`;
  const sign = isWrong && !reachable ? "✕" : (SIGNS[role] ?? "");
  const [left, top, right, bottom] = bounds;
  return pinned(make("div", { className, title }, sign), [(left + right) / 2, (top + bottom) / 2]);
}

/** @param {HTMLElement} made @param {Pair} point */
function pinned(made, [x, y]) {
  Object.assign(made.style, { left: `${x}px`, top: `${y}px` });
  return made;
}

/** @param {Bounds} bounds */
function boxOf([x, y, right, bottom]) {
  return { x, y, width: right - x, height: bottom - y };
}

/** @param {{bounds: Bounds, path: Pair[]}} mover @returns {Pair[]} */
function railOf({ bounds: [left, top, right, bottom], path }) {
  return path.map(([x, y]) => [x + (left + right) / 2, y + (top + bottom) / 2]);
}
