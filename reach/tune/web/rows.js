/** Every level, worst first. A verdict for other numbers than those on the page shows as none. */

import { element } from "reach/page.js";
import { fileName, make } from "./dom.js";

/** @import { Game, Row } from "./protocol.js" */
/** @typedef {{row: Row, revision: number}} Known */

const WORST_FIRST = ["broken", "unchecked", "mended", "still failing", "unchanged"];
/** @type {Record<string, string>} */
const TONES = { broken: "bad", unchecked: "doubtful", mended: "good", "still failing": "doubtful" };

export class Rows {
  #host = element("#rows", HTMLElement);
  /** @type {Map<string, HTMLButtonElement>} */
  #buttons = new Map();
  /** @type {Map<string, Known>} */
  #known = new Map();
  /** @type {{game: Game, revision: number} | null} */
  #game = null;
  #onOpen;

  /** @param {(level: string) => void} onOpen */
  constructor(onOpen) {
    this.#onOpen = onOpen;
  }

  /** @param {string[]} levels */
  list(levels) {
    this.#buttons = new Map(
      levels.map((l) => [l, this.#buttons.get(l) ?? this.#button(l, levels)]),
    );
  }

  /** @param {string} level @param {Row} row @param {number} revision */
  take(level, row, revision) {
    this.#known.set(level, { row, revision });
  }

  /** @param {Game} game @param {number} revision */
  takeGame(game, revision) {
    this.#game = { game, revision };
  }

  /** A new server counts its revisions afresh. */
  forget() {
    this.#known.clear();
    this.#game = null;
  }

  /** @param {string} open @param {number | null} revision Null while none is current. */
  draw(open, revision) {
    /** @param {string} level */
    const current = (level) => {
      const known = this.#known.get(level);
      return known?.revision === revision ? known.row : null;
    };
    for (const [level, button] of this.#buttons) {
      const row = current(level);
      const [badge, gist] = [".badge", ".gist"].map((part) => element(part, HTMLElement, button));
      if (badge) showBadge(badge, row);
      if (gist && row) gist.textContent = row.gist;
      button.classList.toggle("stale", !row);
      button.ariaCurrent = level === open ? "true" : null;
    }
    this.#sort();
    showGame(this.#game?.revision === revision ? this.#game.game : null);
    showBadge(element("#level-verdict", HTMLElement), current(open));
    showHeadline([...this.#buttons.keys()].map(current));
  }

  /** By the last verdict known, so that rows do not leap about while they wait. */
  #sort() {
    /** @param {string} level */
    const badness = (level) => {
      const row = this.#known.get(level)?.row;
      return (
        WORST_FIRST.indexOf(row ? wordFor(row) : "unchanged") - 1 + 1 / (1 + (row?.losses ?? 0))
      );
    };
    const order = [...this.#buttons].sort(([a], [b]) => badness(a) - badness(b)).map(([, b]) => b);
    const { children } = this.#host;
    if (order.length === children.length && order.every((each, i) => each === children[i])) return;
    const focused = order.find((each) => each === document.activeElement);
    this.#host.replaceChildren(...order);
    focused?.focus({ preventScroll: true });
  }

  /** @param {string} level @param {string[]} levels */
  #button(level, levels) {
    const hasNamesake = levels.some((each) => each !== level && fileName(each) === fileName(level));
    const button = make(
      "button",
      { type: "button", className: "row", title: level, onclick: () => this.#onOpen(level) },
      make("span", { className: "name" }, hasNamesake ? level : fileName(level)),
      make("span", { className: "badge" }),
      make("span", { className: "gist" }),
    );
    button.dataset.level = level;
    return button;
  }
}

/**
 * A level that fails either way must not pass for a sound one.
 * @param {Row} row @returns {string}
 */
function wordFor({ effect, status }) {
  return effect === "unchanged" && status === "fail" ? "still failing" : effect;
}

/** @param {HTMLElement} badge @param {Row | null} row */
export function showBadge(badge, row) {
  const word = row ? wordFor(row) : "checking";
  const isPartly = row?.effect === "mended" && row.status === "fail";
  const text = isPartly ? "partly mended" : word;
  if (badge.textContent === text) return;
  badge.textContent = text;
  badge.className = `badge ${isPartly ? "doubtful" : (TONES[word] ?? "neutral")}`;
  badge.dataset.word = word;
}

/** @param {Game | null} game */
function showGame(game) {
  const { is_finishable: can, was_finishable: could, order = "" } = game ?? {};
  let [tone, words] = ["neutral", "Checking the game…"];
  if (can === null) [tone, words] = ["doubtful", "The game has no verdict"];
  else if (game?.lacks_goal) words = "The game has no goal";
  else if (can) [tone, words] = ["good", `The game can ${could ? "" : "now "}be finished`];
  else if (game)
    [tone, words] = ["bad", `The game ${could ? "can no longer" : "cannot"} be finished`];
  const box = element("#game", HTMLElement);
  box.className = `notice ${tone}`;
  element("b", HTMLElement, box).textContent = words;
  if (game) element("span", HTMLElement, box).textContent = order;
}

/** @param {(Row | null)[]} rows */
function showHeadline(rows) {
  const words = rows.map((row) => (row ? wordFor(row) : "to check"));
  const parts = [...WORST_FIRST, "to check"].flatMap((word) => {
    const amount = words.filter((each) => each === word).length;
    return amount ? `${amount} ${word}` : [];
  });
  const isSound = rows.every((row) => row?.status === "pass");
  const worst = WORST_FIRST.find((word) => word !== "mended" && words.includes(word));
  const headline = element("#headline", HTMLElement);
  const text = parts.join(" · ");
  if (headline.textContent !== text) headline.textContent = text;
  headline.className = isSound ? "good" : (TONES[worst ?? ""] ?? "neutral");
}
