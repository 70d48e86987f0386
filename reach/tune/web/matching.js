/** Choosing an arc to match, and the score. */

import { element } from "reach/page.js";
import { make, say } from "./dom.js";

/** @import { Aim, Match } from "./protocol.js" */

const GROUPS = { practice: "Practice", profile: "Profiles", recording: "Recording" };

export class Matching {
  #select = element("#aim", HTMLSelectElement);
  /** @type {Aim[]} */
  #aims = [];
  /** @type {Aim | null} */
  aim = null;

  /** @param {(aim: Aim | null) => void} onAim */
  constructor(onAim) {
    /** @param {Aim | null} aim */
    const choose = (aim) => {
      this.aim = aim;
      this.offer(this.#aims.filter(({ kind }) => kind !== "recording"));
      onAim(aim);
    };
    this.#select.onchange = () => choose(this.#aims[Number(this.#select.value)] ?? null);
    followUploads(choose);
  }

  /** A chosen arc that is no longer on offer is dropped. @param {Aim[]} aims */
  offer(aims) {
    const { aim } = this;
    this.#aims = aim?.kind === "recording" ? [...aims, aim] : aims;
    const options = this.#aims.map(({ name }, index) => new Option(name, String(index)));
    const groups = Object.entries(GROUPS).map(([kind, label]) =>
      make("optgroup", { label }, ...options.filter((_, i) => this.#aims[i]?.kind === kind)),
    );
    const filled = groups.filter((group) => group.childElementCount);
    this.#select.replaceChildren(new Option("Nothing", "-1"), ...filled);
    const chosen = this.#aims.findIndex(
      ({ kind, name }) => kind === aim?.kind && name === aim.name,
    );
    this.#select.value = String(chosen);
    this.aim = this.#aims[chosen] ?? null;
  }

  /** @param {Match | null} match */
  show(match) {
    const box = element("#match", HTMLElement);
    box.hidden = !match;
    if (!match) return;
    box.className = match.score >= 95 ? "good" : "doubtful";
    element("#score", HTMLOutputElement).value = `${match.score}%`;
    element("#apart", HTMLElement).textContent = `${match.apart.toFixed(1)} px apart`;
    box.style.setProperty("--score", `${match.score}%`);
  }
}

/** @param {(aim: Aim) => void} onAim */
function followUploads(onAim) {
  const dialog = element("#recording", HTMLDialogElement);
  const form = element("form", HTMLFormElement, dialog);
  const notice = element(".notice", HTMLElement, dialog);
  element("#load", HTMLElement).onclick = () => dialog.showModal();
  element("[name=cancel]", HTMLElement, dialog).onclick = () => dialog.close();
  form.onsubmit = async (event) => {
    event.preventDefault();
    const given = new FormData(form);
    const file = given.get("file");
    if (!(file instanceof File)) return;
    const [y_up, scale] = [String(given.has("y_up")), String(Number(given.get("scale")))];
    const query = new URLSearchParams({ name: file.name, y_up, scale });
    try {
      const answer = await fetch(`/recording?${query}`, { method: "POST", body: file });
      if (!answer.ok) return say(notice, await answer.text());
      onAim(await answer.json());
      say(notice);
      dialog.close();
    } catch {
      say(notice, "The file could not be sent. Is reach tune still running?");
    }
  };
}
