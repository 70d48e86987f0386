/** Where content lies on a stage. Each function returns a new camera, and touches no element. */

/** @typedef {{x: number, y: number}} Point */
/** @typedef {{width: number, height: number}} Size */
/** @typedef {{x: number, y: number, scale: number}} Camera The content's corner, in stage pixels. */

const MOST_SCALE = 16;
const KEPT_IN_VIEW = 60; // pixels, so that the content cannot be lost off the stage

/** @param {Size} size @returns {Point} */
export function middle(size) {
  return { x: size.width / 2, y: size.height / 2 };
}

/** @param {Point} point Of the content. @param {number} scale @param {Size} stage @returns {Camera} */
export function centredOn(point, scale, stage) {
  return { x: stage.width / 2 - point.x * scale, y: stage.height / 2 - point.y * scale, scale };
}

/** @param {Size} content @param {Size} stage @returns {Camera} */
export function fitted(content, stage) {
  const scale = Math.min(stage.width / content.width, stage.height / content.height);
  return centredOn(middle(content), scale, stage);
}

/**
 * Zooms about a point of the stage, which keeps showing the same point of the content.
 * @param {Camera} camera @param {number} factor @param {Point} about
 * @param {Size} content @param {Size} stage
 * @returns {Camera}
 */
export function zoomed(camera, factor, about, content, stage) {
  const least = Math.min(fitted(content, stage).scale, 1) / 2;
  const scale = clamp(camera.scale * factor, least, MOST_SCALE);
  const ratio = scale / camera.scale;
  return {
    x: about.x + (camera.x - about.x) * ratio,
    y: about.y + (camera.y - about.y) * ratio,
    scale,
  };
}

/** @param {Camera} camera @param {Size} content @param {Size} stage @returns {Camera} */
export function keptInView({ x, y, scale }, content, stage) {
  return {
    x: clamp(x, KEPT_IN_VIEW - content.width * scale, stage.width - KEPT_IN_VIEW),
    y: clamp(y, KEPT_IN_VIEW - content.height * scale, stage.height - KEPT_IN_VIEW),
    scale,
  };
}

/** @param {Camera} camera @param {Point} point Of the content. @param {Size} stage @returns {Camera} */
export function following({ x, y, scale }, point, stage) {
  /** @param {number} corner @param {number} at @param {number} room @param {number} margin */
  const shifted = (corner, at, room, margin) =>
    clamp(corner, room * margin - at * scale, room * (1 - margin) - at * scale);
  return {
    x: shifted(x, point.x, stage.width, 0.42),
    y: shifted(y, point.y, stage.height, 0.25),
    scale,
  };
}

/**
 * Shows as little as it can of what lies outside the content.
 * @param {Camera} camera @param {Size} content @param {Size} stage @returns {Camera}
 */
export function filling({ x, y, scale }, content, stage) {
  /** @param {number} corner @param {number} spare */
  const within = (corner, spare) => (spare > 0 ? spare / 2 : clamp(corner, spare, 0));
  return {
    x: within(x, stage.width - content.width * scale),
    y: within(y, stage.height - content.height * scale),
    scale,
  };
}

/** @param {number} value @param {number} low @param {number} high */
function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}
