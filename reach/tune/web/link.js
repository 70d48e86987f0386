/** The WebSocket. It comes back by itself, and never lets changes pile up behind a slow answer. */

/** @import { Answers, Change, Command } from "./protocol.js" */
/** @typedef {{change: Change, gesture: unknown}} Asked Changes of one gesture replace each other. */

const RETRY_MS = 700;

export class Link {
  /** @type {WebSocket | null} */
  #socket = null;
  #events = new EventTarget();
  /** @type {Asked[]} The first has been sent. */
  #waiting = [];
  #serial = 0;
  /** @type {Asked | undefined} What the "tuning" that is being handled answers, if anything. */
  answered;
  /** Called when a change is asked for, and when the connection is lost. */
  onUnsettled = () => {};
  /** @type {(reason: string) => void} */
  onLost = () => {};

  /** Whether the server's last word takes in all that the designer has done. */
  get isSettled() {
    return this.#isOpen && !this.#waiting.length;
  }

  connect() {
    this.#socket = new WebSocket(`ws://${location.host}/socket`);
    this.#socket.onmessage = ({ data }) => this.#take(JSON.parse(data));
    this.#socket.onclose = ({ reason }) => {
      this.#waiting = [];
      this.onLost(reason);
      this.onUnsettled();
      setTimeout(() => this.connect(), RETRY_MS);
    };
  }

  /** @template {keyof Answers} K @param {K} type @param {(answer: Answers[K]) => void} handle */
  on(type, handle) {
    this.#events.addEventListener(type, (event) =>
      handle(/** @type {CustomEvent} */ (event).detail),
    );
  }

  /** @param {Change} change @param {unknown} gesture */
  change(change, gesture = {}) {
    if (!this.#isOpen) return;
    if (this.#waiting.length > 1 && this.#waiting.at(-1)?.gesture === gesture) this.#waiting.pop();
    this.#waiting.push({ change, gesture });
    if (this.#waiting.length === 1) this.#sendNext();
    this.onUnsettled();
  }

  /** @param {Command} command */
  command(command) {
    if (this.#isOpen) this.#socket?.send(JSON.stringify(command));
  }

  get #isOpen() {
    return this.#socket?.readyState === WebSocket.OPEN;
  }

  #sendNext() {
    const change = this.#waiting[0]?.change;
    if (change) this.#socket?.send(JSON.stringify({ ...change, serial: ++this.#serial }));
  }

  /** @param {{type: string, serial?: number}} answer */
  #take(answer) {
    const isAnswer = answer.serial === this.#serial || answer.type === "refused";
    this.answered = isAnswer ? this.#waiting.shift() : undefined;
    if (this.answered) this.#sendNext();
    this.#events.dispatchEvent(new CustomEvent(answer.type, { detail: answer }));
  }
}
