/** The messages between the page and the server. The server's side is requests.py and session.py. */

/** @typedef {[number, number]} Pair */
/** @typedef {[number, number, number, number]} Bounds */
/** @typedef {{place: (string | number)[], value: number, entry: string}} Edit */
/** @typedef {Edit & {name: string, before: number | string | null}} NamedEdit */
/** @typedef {{kind: string, name: string, rows?: number[][]}} Aim */
/** @typedef {{full: Pair[], tap: Pair[], apex: Pair, seconds: number}} Arc With y running up. */
/** @typedef {{arc: Arc, score: number, apart: number}} Match */
/** @typedef {{value: number, outcome: string, level: string}} Bound */
/** @typedef {{points: Pair[], reachable: boolean, trap: string | null}} Ledge */
/** @typedef {{role: string, name: string, bounds: Bounds, reachable: boolean}} Mark */
/** @typedef {"broken" | "unchecked" | "mended" | "unchanged"} Effect */
/** @typedef {{effect: Effect, status: string, gist: string, losses: number}} Row */
/** @typedef {{row: Row, ledges: Ledge[], marks: Mark[]}} View */
/** @typedef {{level: string, point: Pair}} Exit */
/**
 * @typedef {object} Game
 * @property {boolean | null} was_finishable
 * @property {boolean | null} is_finishable
 * @property {string} order
 * @property {boolean} lacks_goal
 */
/** @typedef {{text: string, take_off: Pair | null, closest: Pair | null, needed: Pair | null}} Miss */

/**
 * @typedef {object} Slider
 * @property {string} key
 * @property {string} label
 * @property {string} group
 * @property {string} unit
 * @property {number} value
 * @property {number} saved
 * @property {number} low
 * @property {number} high
 * @property {number} step
 * @property {string} remark
 */

/**
 * @typedef {object} Range
 * @property {string} key
 * @property {Bound} low
 * @property {Bound} high
 * @property {Pair | null} tried
 * @property {number} outlined
 * @property {number} done
 * @property {number} skipped
 * @property {number} levels
 */

/**
 * @typedef {object} Jump
 * @property {Arc} now
 * @property {Record<string, Arc>} ghosts
 * @property {Match | null} match
 * @property {Pair} body
 * @property {Record<string, string>} derived
 * @property {Record<string, string>} exports
 */

/**
 * @typedef {object} Fault
 * @property {string} severity
 * @property {boolean} is_new
 * @property {string} label
 * @property {string} title
 * @property {string[]} lines
 * @property {Pair} at
 * @property {Miss | null} miss
 * @property {Pair[]} old_path
 * @property {Pair[]} new_path
 */

/**
 * @typedef {object} Frame
 * @property {number} x
 * @property {number} y
 * @property {Pair} size
 * @property {number} [tick]
 * @property {string} [fate]
 * @property {string} [did]
 * @property {Bounds[]} [touching]
 * @property {string[]} [gives]
 * @property {Exit} [exit]
 * @property {Pair[]} [movers]
 */

/**
 * @typedef {object} Layout
 * @property {Bounds} bounds
 * @property {Pair} tile_size
 * @property {boolean} has_art
 * @property {{bounds: Bounds, path: Pair[]}[]} movers
 * @property {string[]} flags
 * @property {Bounds[]} gone
 */

/**
 * @typedef {object} Project
 * @property {string} id
 * @property {string} config
 * @property {string[]} levels
 * @property {string[]} abilities The flags that change the player's moves.
 * @property {boolean} is_game
 * @property {string[]} assumed Flags.
 * @property {Aim[]} aims
 * @property {boolean} is_outdated
 * @property {string} problem
 */

/**
 * @typedef {object} Tuning
 * @property {number} serial Of the last change that the server has taken.
 * @property {number} revision A verdict is current only if it has this one.
 * @property {string} level
 * @property {string} digest Of the saved config.
 * @property {NamedEdit[]} edits
 * @property {Slider[]} sliders
 * @property {Range[]} ranges
 * @property {Jump | null} jump
 * @property {string} [problem]
 * @property {string} [news]
 */

/** @typedef {{revision: number, level: string}} About */
/** @typedef {{level: string, name: string, version: number, layout: Layout}} Scene */

/**
 * What the server sends, by type.
 * @typedef {object} Answers
 * @property {Project} project
 * @property {Tuning} tuning
 * @property {Scene} scene
 * @property {{level: string, problem: string}} unreadable
 * @property {About & {view: View}} view
 * @property {About & {picture: string}} envelope
 * @property {About & {faults: Fault[], problem: string}} faults
 * @property {{revision: number, rows: Record<string, Row>, game: Game | null}} rows
 * @property {{revision: number, range: Range}} range
 * @property {object} playing
 * @property {{names: string[]}} buttons
 * @property {{frame: Frame}} frame
 * @property {{frames: Frame[], tick_rate: number}} route
 * @property {{problem: string}} stopped
 * @property {{problem: string}} refused
 */

/**
 * @typedef {{type: "open", level?: string, edits?: Edit[]}
 *   | {type: "move", key: string, value: number}
 *   | {type: "drag", handle: string, to: Pair}
 *   | {type: "hold", flags: string[]}
 *   | {type: "target", aim: Aim | null}
 *   | {type: "solve" | "save" | "reload"}} Change
 */

/**
 * @typedef {{type: "start", near: Pair | null}
 *   | {type: "steer", move: number, held: string[]}
 *   | {type: "watch", bounds: Bounds}
 *   | {type: "stop"}} Command
 */

export {};
