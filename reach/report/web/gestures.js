/** Turns the mouse, the wheel, fingers and keys into panning and zooming. */

/** @import { Point } from "reach/camera.js" */
/**
 * @typedef {object} Movable
 * @property {(x: number, y: number) => void} pan
 * @property {(factor: number, about?: Point) => void} zoom
 * @property {() => void} fit
 */

export const ZOOM_STEP = 1.5;
const PAN_STEP = 80;
const SLIP = 5; // pixels that a tap may move
const LINE = 33; // pixels, where a wheel counts in lines

/** Dragging pans, and the wheel or a pinch zooms. @param {HTMLElement} stage @param {Movable} view */
export function followPointers(stage, view) {
  /** @type {Map<number, Point>} */
  const held = new Map();
  /** @param {MouseEvent} event */
  const place = (event) => {
    const { left, top } = stage.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  };

  stage.addEventListener("pointerdown", (event) => {
    if (event.button > 1 || isOnTools(event)) return;
    stage.setPointerCapture(event.pointerId);
    held.set(event.pointerId, place(event));
  });
  stage.addEventListener("pointermove", (event) => {
    if (!held.has(event.pointerId)) return;
    const before = grip([...held.values()]);
    held.set(event.pointerId, place(event));
    const after = grip([...held.values()]);
    view.pan(after.x - before.x, after.y - before.y);
    if (before.spread && after.spread) view.zoom(after.spread / before.spread, after);
  });
  for (const end of /** @type {const} */ (["pointerup", "pointercancel"])) {
    stage.addEventListener(end, (event) => held.delete(event.pointerId));
  }
  stage.addEventListener("dblclick", (event) => {
    if (!isOnTools(event)) view.zoom(2, place(event));
  });
  stage.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : LINE;
      const [across, down] = [event.deltaX * unit, event.deltaY * unit];
      if (Math.abs(across) > Math.abs(down)) return view.pan(-across, 0);
      // A pinch on a touchpad arrives as small turns of the wheel with Ctrl held.
      const doublings = -down / (event.ctrlKey ? 70 : 300);
      view.zoom(2 ** Math.max(-0.6, Math.min(doublings, 0.6)), place(event));
    },
    { passive: false },
  );
}

/** A press that does not pan. @param {HTMLElement} stage @param {(press: PointerEvent) => void} act */
export function followTaps(stage, act) {
  /** @type {PointerEvent | null} */
  let press = null;
  stage.addEventListener("pointerdown", (event) => {
    press = event.isPrimary && event.button === 0 && !isOnTools(event) ? event : null;
  });
  stage.addEventListener("pointermove", ({ clientX, clientY }) => {
    if (press && Math.hypot(clientX - press.clientX, clientY - press.clientY) > SLIP) press = null;
  });
  stage.addEventListener("pointerup", () => {
    if (press) act(press);
    press = null;
  });
}

/** Arrows pan, + and - zoom, and 0 or F fits. @param {HTMLElement} element @param {Movable} view */
export function followKeys(element, view) {
  element.addEventListener("keydown", (event) => {
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    const step = event.shiftKey ? 4 * PAN_STEP : PAN_STEP;
    /** @type {Record<string, () => void>} */
    const actions = {
      arrowleft: () => view.pan(step, 0),
      arrowright: () => view.pan(-step, 0),
      arrowup: () => view.pan(0, step),
      arrowdown: () => view.pan(0, -step),
      "+": () => view.zoom(ZOOM_STEP),
      "=": () => view.zoom(ZOOM_STEP),
      "-": () => view.zoom(1 / ZOOM_STEP),
      0: () => view.fit(),
      f: () => view.fit(),
    };
    const action = actions[event.key.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    action();
  });
}

/** @param {Event} event */
function isOnTools({ target }) {
  return target instanceof Element && target.closest(".tools") !== null;
}

/** The centre of the fingers, and how far they are from it. @param {Point[]} points */
function grip(points) {
  /** @param {(point: Point) => number} measure */
  const mean = (measure) => points.reduce((sum, each) => sum + measure(each), 0) / points.length;
  const [x, y] = [mean((point) => point.x), mean((point) => point.y)];
  return { x, y, spread: mean((point) => Math.hypot(point.x - x, point.y - y)) };
}
