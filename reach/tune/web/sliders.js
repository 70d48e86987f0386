/** The sliders, each with a number field and its safe range on the track. */

import { fileName, make, short } from "./dom.js";

/** @import { Bound, Range, Slider } from "./protocol.js" */
/** @typedef {(key: string, value: number, gesture: unknown) => void} OnMove */

const FOLDED = ["Body"];
/** @type {Record<string, string>} */
const BEYOND = { breaks: "breaks", invalid: "is not allowed", inconclusive: "has no verdict" };

export class Sliders {
  #host;
  #onMove;
  #onProblem;
  /** @type {Map<string, Control>} */
  #controls = new Map();
  #derived = make("dl", { id: "derived" });
  #keys = "";

  /** @param {HTMLElement} host @param {OnMove} onMove @param {(text: string) => void} onProblem */
  constructor(host, onMove, onProblem) {
    this.#host = host;
    this.#onMove = onMove;
    this.#onProblem = onProblem;
  }

  /**
   * @param {Slider[]} sliders @param {Range[]} ranges @param {Record<string, string>} derived
   * @param {boolean} isSettled If not, the control in use is ahead of these values.
   */
  show(sliders, ranges, derived, isSettled) {
    const keys = JSON.stringify(sliders.map(({ key, group, label }) => [key, group, label]));
    if (keys !== this.#keys) this.#build(sliders);
    this.#keys = keys;
    for (const slider of sliders) this.#controls.get(slider.key)?.show(slider, isSettled);
    for (const range of ranges) this.showRange(range);
    this.#derived.replaceChildren(
      ...Object.entries(derived).map(([name, text]) =>
        make("div", {}, make("dt", {}, name), make("dd", {}, text)),
      ),
    );
  }

  /** @param {Range} range */
  showRange(range) {
    this.#controls.get(range.key)?.showRange(range);
  }

  /** @param {Slider[]} sliders */
  #build(sliders) {
    this.#controls = new Map(
      sliders.map((each) => [each.key, new Control(each, this.#onMove, this.#onProblem)]),
    );
    const groups = [...new Set(sliders.map(({ group }) => group))].map((name) => {
      const members = sliders.filter(({ group }) => group === name);
      const rows = members.flatMap(({ key }) => this.#controls.get(key)?.row ?? []);
      return make("details", { open: !FOLDED.includes(name) }, make("summary", {}, name), ...rows);
    });
    groups[0]?.append(this.#derived);
    this.#host.replaceChildren(...groups);
  }
}

class Control {
  #slider;
  #field = make("input", { type: "number", step: "any" });
  #thumb = make("input", { type: "range" });
  #track = make("div", { className: "track" });
  #back = make("button", { type: "button", className: "back", textContent: "↺" });
  #safe = make("p", { className: "safe" });
  #remark = make("p", { className: "remark" });
  #gesture = {};
  #isTyping = false;

  /** @param {Slider} slider @param {OnMove} onMove @param {(text: string) => void} onProblem */
  constructor(slider, onMove, onProblem) {
    this.#slider = slider;
    const { key, label, unit, group } = slider;
    const name = group === "Feel" ? label : `${group}: ${label}`;
    this.#field.id = `number-${key}`;
    this.#field.ariaLabel = this.#thumb.ariaLabel = name;
    this.#back.ariaLabel = `${name}: back to the saved value`;
    this.#safe.id = `safe-${key}`;
    this.#thumb.setAttribute("aria-describedby", this.#safe.id);
    const title = make("label", { htmlFor: this.#field.id, title: key }, label);
    const top = make("div", { className: "top" }, title, this.#back, this.#field);
    top.append(make("span", { className: "unit" }, unit));
    this.#track.append(make("i"), this.#thumb);
    this.row = make("div", { className: "slider" }, top, this.#track, this.#safe, this.#remark);
    this.row.dataset.key = key;

    this.#thumb.oninput = () => {
      this.#field.value = this.#thumb.value;
      onMove(key, this.#thumb.valueAsNumber, this.#gesture);
    };
    this.#thumb.onchange = () => {
      this.#gesture = {};
    };
    this.#field.oninput = () => {
      this.#isTyping = true;
    };
    this.#field.onkeydown = (event) => {
      const side = { ArrowUp: 1, ArrowDown: -1 }[event.key];
      if (!side) return;
      event.preventDefault();
      this.#field.value = short(Number(this.#field.value) + side * this.#slider.step, 9);
      this.#field.dispatchEvent(new Event("change"));
    };
    this.#field.onblur = () => {
      this.#isTyping = false;
    };
    this.#field.onchange = () => {
      this.#isTyping = false;
      const value = this.#field.valueAsNumber;
      if (Number.isFinite(value)) return onMove(key, value, {});
      onProblem(`${name}: expected a number`);
      this.show(this.#slider, true);
    };
    this.#back.onclick = () => {
      this.#thumb.focus();
      onMove(key, this.#slider.saved, {});
    };
  }

  /** @param {Slider} slider @param {boolean} isSettled */
  show(slider, isSettled) {
    this.#slider = slider;
    const { value, saved, low, high, step, unit } = slider;
    const isAhead = !isSettled && this.row.contains(document.activeElement);
    if (!this.#thumb.matches(":active")) {
      const [min, max] = [Math.min(low, Math.floor(value / step) * step), Math.max(high, value)];
      Object.assign(this.#thumb, { min: short(min, 9), max, step });
    }
    if (!isAhead) this.#thumb.value = String(value);
    if (!isAhead && !this.#isTyping) this.#field.value = shown(value);
    this.#thumb.ariaValueText = `${short(value)} ${unit}`;
    this.#back.hidden = short(value, 5) === short(saved, 5);
    this.#back.title = `Back to ${short(saved)} ${unit}`;
    this.#remark.textContent = slider.remark;
    this.#place("--saved", saved);
  }

  /** @param {Range} range */
  showRange(range) {
    const { low, high, tried, outlined, done, skipped, levels } = range;
    const isDone = done === levels;
    const isEmpty = !tried && low.outcome !== "safe";
    const [from, to] = tried ?? [low.value, low.value];
    this.#place("--low", low.outcome === "safe" ? -Infinity : low.value);
    this.#place("--high", high.outcome === "safe" ? Infinity : high.value);
    this.#place("--from", from);
    this.#place("--to", to);
    this.row.dataset.range = isEmpty ? "empty" : isDone ? "done" : "partial";
    const span = from === to ? `${short(from)} tried` : `${short(from)} to ${short(to)}`;
    /** @param {number} before */
    const nth = (before) => (levels > 1 ? ` · ${before + 1} of ${levels}` : "");
    const waiting = this.#slider.group === "Feel" ? "Finding the safe range…" : "";
    let words = isDone ? "No level has a verdict" : waiting;
    const start = low.outcome === "safe" ? "" : ` from ${short(from)}`;
    const end = high.outcome === "safe" ? "" : ` ${start ? "" : "up "}to ${short(to)}`;
    if (isEmpty) words = `No value found that suits ${fileName(low.level)}`;
    else if (tried && outlined < levels) words = `${span} so far${nth(outlined)}`;
    else if (tried && !isDone) words = `${span} · confirming${nth(done)}`;
    else if (tried) words = `Safe${start + end || " all along"}`;
    if (tried && isDone && skipped) words += ` · ${skipped} not checked`;
    this.#safe.textContent = words;
    const ends = isEmpty ? [] : [beyond("Below", low), beyond("Above", high)];
    this.#track.title = this.#safe.title = ends.filter(Boolean).join("\n");
  }

  /** @param {string} name @param {number} value */
  #place(name, value) {
    const [min, max] = [Number(this.#thumb.min), Number(this.#thumb.max)];
    const share = Math.min(Math.max((value - min) / (max - min || 1), 0), 1);
    this.#track.style.setProperty(name, `${share * 100}%`);
  }
}

/** A number that was typed stays whole, and one that was worked out is cut short. @param {number} value */
function shown(value) {
  return Number(short(value, 5)) === value ? String(value) : short(value);
}

/** @param {string} side @param {Bound} bound */
function beyond(side, { value, outcome, level }) {
  const subject = outcome === "invalid" ? "the value" : level;
  return outcome === "safe" ? "" : `${side} ${short(value)}, ${subject} ${BEYOND[outcome]}`;
}
