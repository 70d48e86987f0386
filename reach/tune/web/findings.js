/** What is wrong in the open level, and its targets. The chosen fault is drawn on the level. */

import { element, elements } from "reach/page.js";
import { make } from "./dom.js";
import { nameOf } from "./level.js";

/** @import { Level } from "./level.js" */
/** @import { Fault, Mark, Pair, View } from "./protocol.js" */

const BODIES_IN_VIEW = 14;

export class Findings {
  #host = element("#faults", HTMLElement);
  #targets = element("#targets", HTMLSelectElement);
  #level;
  /** @type {Mark[]} */
  #marks = [];
  /** @type {Pair} */
  body = [0, 0];
  /** Whether to go to the first error as soon as it is known. */
  isAwaited = false;

  /** @param {Level} level @param {(mark: Mark) => void} onWatch */
  constructor(level, onWatch) {
    this.#level = level;
    element("#watch", HTMLElement).onclick = () => {
      const mark = this.#marks[this.#targets.selectedIndex];
      if (mark) onWatch(mark);
    };
  }

  /** Until the causes are known, the verdict's gist stands for them. @param {View | null} view */
  showView(view) {
    const chosen = String(this.#marks[this.#targets.selectedIndex]?.bounds);
    const reached = view?.marks.filter(({ reachable }) => reachable) ?? [];
    this.#marks = reached.sort((a, b) => Number(b.role === "goal") - Number(a.role === "goal"));
    /** @type {Map<string, number>} */
    const seen = new Map();
    /** @param {Mark} mark */
    const numbered = (mark) => {
      const nth = (seen.get(nameOf(mark)) ?? 0) + 1;
      seen.set(nameOf(mark), nth);
      return nameOf(mark) + (nth > 1 ? ` ${nth}` : "");
    };
    this.#targets.replaceChildren(
      ...this.#marks.map(
        (mark) => new Option(numbered(mark), "", false, `${mark.bounds}` === chosen),
      ),
    );
    this.#targets.disabled = element("#watch", HTMLButtonElement).disabled = !this.#marks.length;
    this.#level.showFault(null, this.body);
    const sought = view?.marks.filter(({ role }) => role !== "forbidden") ?? [];
    const found = sought.filter(({ reachable }) => reachable).length;
    const noun = sought.length === 1 ? "target" : "targets";
    const isJudged = view?.row.status === "pass" || view?.row.status === "fail";
    const tally = isJudged ? `${found} of ${sought.length} ${noun} in reach` : view?.row.gist;
    const gist =
      view?.row.status === "fail" ? [make("p", { className: "gist" }, view.row.gist)] : [];
    this.#host.replaceChildren(make("p", { className: "tally" }, tally ?? ""), ...gist);
  }

  /** @param {Fault[]} faults @param {string} problem */
  show(faults, problem) {
    const buttons = faults.map((fault) => {
      const { severity, is_new, title, lines } = fault;
      const className = `finding ${severity === "error" ? "bad" : "doubtful"}`;
      const heading = make("b", {}, title, ...(is_new ? [make("small", {}, "new")] : []));
      const text = lines.map((line) => make("span", {}, line));
      const button = make("button", { type: "button", className }, heading, ...text);
      button.onclick = () => choose(fault, true);
      return button;
    });
    /** @param {Fault} fault @param {boolean} goThere */
    const choose = (fault, goThere) => {
      for (const [i, each] of buttons.entries()) each.ariaCurrent = String(faults[i] === fault);
      this.#level.showFault(fault, this.body);
      if (goThere) this.#level.closeIn(fault.at, BODIES_IN_VIEW * this.body[1]);
    };
    const tally = element(".tally", HTMLElement, this.#host);
    const isSaid = !problem || problem === tally.textContent;
    this.#host.replaceChildren(tally, ...(isSaid ? [] : [make("p", {}, problem)]), ...buttons);
    if (faults[0]?.severity === "error") choose(faults[0], false);
    if (this.isAwaited) this.goToFirst();
  }

  goToFirst() {
    this.isAwaited = false;
    elements(".finding.bad", HTMLElement, this.#host)[0]?.click();
  }
}
