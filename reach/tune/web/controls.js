/** The keyboard and the gamepad, as a stick and whichever buttons the server says there are. */

import { make } from "./dom.js";

/** @typedef {{keys: string[], pad: number, label: string}} Binding `pad` is of the standard layout. */

/** @type {Record<string, Binding>} */
const USUAL = {
  left: { keys: ["ArrowLeft", "KeyA"], pad: 14, label: "←" },
  right: { keys: ["ArrowRight", "KeyD"], pad: 15, label: "→" },
  up: { keys: ["ArrowUp", "KeyW"], pad: 12, label: "↑" },
  down: { keys: ["ArrowDown", "KeyS"], pad: 13, label: "↓" },
  jump: { keys: ["Space", "KeyZ"], pad: 0, label: "Space" },
  use: { keys: ["KeyE"], pad: 3, label: "E" },
};
/** Any other button takes the next of these. @type {Binding[]} */
const SPARE = [2, 1, 5, 4, 7, 6].map((pad, index) => ({
  keys: [`Key${"XCVBNM"[index]}`, ...(index ? [] : ["ShiftLeft", "ShiftRight"])],
  pad,
  label: "XCVBNM".charAt(index),
}));
const PAD_START = 9;
const [DEAD_ZONE, FULL_TILT, UP_OR_DOWN] = [0.2, 0.85, 0.6];

export class Controls {
  /** @type {Map<string, Binding>} */
  #bindings = new Map();
  /** @type {Set<string>} */
  #down = new Set();
  #sent = "";
  #wasStartDown = false;
  #isPolling = false;
  #cameByTab = false;
  #isActive = false;
  #onSteer;
  #onStart;

  /** @param {(move: number, held: string[]) => void} onSteer @param {() => void} onStart */
  constructor(onSteer, onStart) {
    this.#onSteer = onSteer;
    this.#onStart = onStart;
    this.bind(["jump"]);
    addEventListener("keydown", (event) => this.#press(event), { capture: true });
    addEventListener("keyup", (event) => {
      if (this.#down.delete(event.code)) event.preventDefault();
      this.#steer();
    });
    addEventListener("blur", () => {
      this.#down.clear();
      this.#steer();
    });
    addEventListener("pointerdown", () => {
      this.#cameByTab = false;
    });
    addEventListener("gamepadconnected", () => this.#startPolling());
  }

  /** @param {boolean} isActive */
  activate(isActive) {
    this.#isActive = isActive;
    this.#sent = "";
    if (isActive) this.#startPolling();
    this.#steer();
  }

  /** @param {string[]} buttons */
  bind(buttons) {
    const spare = [...SPARE];
    this.#bindings.clear();
    for (const name of ["left", "right", ...buttons]) {
      const binding = USUAL[name] ?? spare.shift();
      if (binding) this.#bindings.set(name, binding);
    }
  }

  legend() {
    return [...this.#bindings].map(([name, { label }]) => hint(label, name));
  }

  /** A slider that was dragged keeps the focus, but the keys still play. @param {KeyboardEvent} event */
  #press(event) {
    const { code, target } = event;
    this.#cameByTab ||= code === "Tab";
    const isBound = [...this.#bindings.values()].some(({ keys }) => keys.includes(code));
    if (!this.#isActive || !isBound || event.ctrlKey || event.metaKey || event.altKey) return;
    const own = this.#cameByTab ? ":not(.stage, body)" : "[type=number], select, dialog *";
    if (target instanceof Element && target.matches(own)) return;
    event.preventDefault();
    this.#down.add(code);
    this.#steer();
  }

  #startPolling() {
    const poll = () => {
      const isStartDown = pads().some((pad) => pad.buttons[PAD_START]?.pressed);
      if (isStartDown && !this.#wasStartDown) this.#onStart();
      this.#wasStartDown = isStartDown;
      this.#steer();
      this.#isPolling = this.#isActive || pads().length > 0;
      if (this.#isPolling) requestAnimationFrame(poll);
    };
    if (!this.#isPolling) requestAnimationFrame(poll);
    this.#isPolling = true;
  }

  #steer() {
    if (!this.#isActive) return;
    const held = new Set();
    for (const [name, { keys, pad }] of this.#bindings) {
      const isOnPad = pads().some(({ buttons }) => buttons[pad]?.pressed);
      if (isOnPad || keys.some((key) => this.#down.has(key))) held.add(name);
    }
    let move = Number(held.delete("right")) - Number(held.delete("left"));
    for (const { axes } of pads()) {
      const [across = 0, down = 0] = axes;
      const tilt = (Math.abs(across) - DEAD_ZONE) / (FULL_TILT - DEAD_ZONE);
      move ||= Math.sign(across) * +Math.min(Math.max(tilt, 0), 1).toFixed(2);
      if (Math.abs(down) > UP_OR_DOWN) held.add(down > 0 ? "down" : "up");
    }
    const state = `${move} ${[...held]}`;
    if (state !== this.#sent) this.#onSteer(move, [...held]);
    this.#sent = state;
  }
}

/** @param {string} key @param {string} action */
export function hint(key, action) {
  return make("span", {}, make("kbd", {}, key), ` ${action}`);
}

function pads() {
  return (navigator.getGamepads?.() ?? []).flatMap((pad) => pad ?? []);
}
