/** Makes elements. Text always goes in as text, never as markup. */

/** @import { Pair } from "./protocol.js" */

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag @param {Partial<HTMLElementTagNameMap[K]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[K]}
 */
export function make(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @param {string} tag @param {Record<string, string | number>} attributes */
export function shape(tag, attributes, text = "") {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.textContent = text;
  return made;
}

/** An SVG path through the points. One point alone shows as a dot. @param {Pair[]} points */
export function through(points) {
  return points.length ? `M${points.join("L")}l0,0` : "";
}

/** Shows a notice, or hides it if there is nothing to say. @param {HTMLElement} notice */
export function say(notice, text = "") {
  notice.textContent = text;
  notice.hidden = !text;
}

/** @param {number} value */
export function short(value, digits = 4) {
  return String(Math.abs(value) >= 10 ** digits ? Math.round(value) : +value.toPrecision(digits));
}

/** @param {string} path */
export function fileName(path) {
  return path.slice(path.lastIndexOf("/") + 1);
}
