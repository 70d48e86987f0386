/** Joins the parts of the page to the server. Every number on it is the server's. */

import { element, followTheme, withStorage } from "reach/page.js";
import { Chart } from "./chart.js";
import { fileName, say } from "./dom.js";
import { Findings } from "./findings.js";
import { Flags } from "./flags.js";
import { Keeping } from "./keeping.js";
import { Level } from "./level.js";
import { Link } from "./link.js";
import { Matching } from "./matching.js";
import { Play } from "./play.js";
import { Rows } from "./rows.js";
import { Sliders } from "./sliders.js";

/** @import { About, Aim, Edit, Project, Tuning } from "./protocol.js" */
/** @typedef {{level: string, edits: Edit[], digest: string, aim: Aim | null, ghost: string, held: string[]}} Kept */

const NEWS_MS = 4000;
const PROBLEM_MS = 12000;

/** @param {string} id */
const part = (id) => element(`#${id}`, HTMLElement);
const ghost = element("#ghost", HTMLSelectElement);

/** @type {Project | null} Null until this connection has described it. */
let project = null;
/** @type {Tuning | null} */
let tuning = null;
/** @type {{id: string, kept: Kept} | null} What this tab last had, whatever another has stored. */
let own = null;
/** @type {Record<string, number>} The revision of each drawing of the open level. */
let drawn = {};
let digestOfEdits = "";
let [messageTimer, drawRequest] = [0, 0];

const link = new Link();
const flags = new Flags((held) => link.change({ type: "hold", flags: held }));
const level = new Level(
  (point) => play.start(point),
  (mark) => play.watch(mark),
);
const play = new Play(link, level, flags, tell);
const findings = new Findings(level, (mark) => play.watch(mark));
const keeping = new Keeping(link);
const matching = new Matching((aim) => link.change({ type: "target", aim }));
const sliders = new Sliders(
  part("sliders"),
  (key, value, gesture) => link.change({ type: "move", key, value }, gesture),
  tell,
);
const chart = new Chart(element("#chart", SVGSVGElement), (handle, to, gesture) =>
  link.change({ type: "drag", handle, to }, gesture),
);
const rows = new Rows((name) => {
  findings.isAwaited = true;
  if (name !== tuning?.level) link.change({ type: "open", level: name });
  else if (drawn.faults === revision()) findings.goToFirst();
});

followTheme(part("theme"));
part("solve").onclick = () => link.change({ type: "solve" });
element("#outdated button", HTMLElement).onclick = () => link.change({ type: "reload" });
ghost.onchange = () => {
  chart.ghost = ghost.value;
  chart.draw();
  keep();
};

link.onUnsettled = showFreshness;
link.onLost = (reason) => {
  project = null;
  drawn = {};
  rows.forget();
  play.allow(false);
  element("main", HTMLElement).inert = true;
  const cause = reason || "The connection to reach tune is lost";
  say(part("lost"), `${cause}. Your numbers are kept, and this page will carry on when it can.`);
};

link.on("project", (described) => {
  const isFirst = !project;
  project = described;
  const kept = isFirst ? recall(project.id) : null;
  if (kept) matching.aim = kept.aim;
  rows.list(project.levels);
  part("game").hidden = !project.is_game;
  matching.offer(project.aims);
  flags.offer({ abilities: project.abilities });
  say(
    part("broken-config"),
    project.problem && `${project.problem}. The page goes on with what it last read.`,
  );
  part("outdated").hidden = !project.is_outdated;
  element("#outdated span", HTMLElement).textContent =
    `${project.config} has changed on disk. Save will not write over that.`;
  if (!isFirst) return;
  say(part("lost"));
  element("main", HTMLElement).inert = false;
  ghost.value = chart.ghost = kept?.ghost ?? "saved";
  digestOfEdits = kept?.edits.length ? kept.digest : "";
  keeping.edits = kept?.edits ?? [];
  link.change({ type: "open", level: kept?.level, edits: keeping.edits });
  const held = kept?.held ?? project.assumed;
  if (held.length) flags.choose(held);
  if (matching.aim) link.change({ type: "target", aim: matching.aim });
});

link.on("tuning", (next) => {
  const before = tuning;
  tuning = next;
  if (before?.level !== next.level) leaveLevel(next.level);
  else if (before.revision !== next.revision) {
    play.forgetRoute();
    findings.isAwaited = false;
  }
  sliders.show(next.sliders, next.ranges, next.jump?.derived ?? {}, link.isSettled);
  chart.show(next.jump);
  matching.show(next.jump?.match ?? null);
  keeping.show(next);
  findings.body = next.jump?.body ?? findings.body;
  if (next.problem || next.news) tell(next.problem ?? next.news, next.problem ? "bad" : "good");
  else if (digestOfEdits && digestOfEdits !== next.digest) {
    tell(
      `${project?.config} has changed. Your unsaved numbers now lie over the new one.`,
      "doubtful",
    );
  } else if (link.answered && link.answered.change.type !== "target") tell();
  digestOfEdits = "";
  keep();
  showFreshness();
});

link.on("scene", (scene) => {
  if (scene.level !== tuning?.level) return;
  say(part("map-problem"));
  level.show(scene);
  flags.offer({ inLevel: scene.layout.flags });
  play.allow(true);
  chart.tile = scene.layout.tile_size;
  chart.draw();
});

link.on("unreadable", ({ problem }) => {
  level.clear();
  play.allow(false);
  say(part("map-problem"), problem);
});

link.on("view", (about) => {
  rows.take(about.level, about.view.row, about.revision);
  draw("view", about, () => {
    level.showView(about.view);
    findings.showView(about.view);
  });
});
link.on("envelope", (about) => draw("envelope", about, () => level.showEnvelope(about.picture)));
link.on("faults", (about) =>
  draw("faults", about, () => findings.show(about.faults, about.problem)),
);
link.on("rows", (about) => {
  for (const [name, row] of Object.entries(about.rows)) rows.take(name, row, about.revision);
  if (about.game) rows.takeGame(about.game, about.revision);
  drawRequest ||= requestAnimationFrame(showFreshness);
});
link.on("range", (about) => about.revision === tuning?.revision && sliders.showRange(about.range));
link.on("refused", ({ problem }) => {
  // What the browser had kept may be from another version.
  if (link.answered?.change.type === "open" && !tuning) link.change({ type: "open" });
  tell(problem);
  showFreshness();
});

link.connect();

/** That of the numbers on the page, or null if the server has yet to hear of them. */
function revision() {
  return link.isSettled && project && tuning ? tuning.revision : null;
}

/** @param {string} name @param {About} about @param {() => void} show */
function draw(name, about, show) {
  if (about.level === tuning?.level) {
    show();
    drawn[name] = about.revision;
  }
  showFreshness();
}

/** What was worked out for other numbers is greyed, until it is replaced. */
function showFreshness() {
  cancelAnimationFrame(drawRequest);
  drawRequest = 0;
  for (const name of ["view", "envelope"]) {
    document.body.classList.toggle(`stale-${name}`, drawn[name] !== revision());
  }
  document.body.classList.toggle("offline", !project);
  rows.draw(tuning?.level ?? "", revision());
}

/** @param {string} next */
function leaveLevel(next) {
  drawn = {};
  level.clear();
  play.leave(next);
  findings.showView(null);
  say(part("map-problem"));
  Object.assign(part("level-name"), { textContent: fileName(next), title: next });
  document.title = `${fileName(next)} · reach tune`;
}

function tell(text = "", tone = "bad") {
  part("message").className = `notice ${tone}`;
  say(part("message"), text);
  clearTimeout(messageTimer);
  if (text) messageTimer = setTimeout(tell, tone === "good" ? NEWS_MS : PROBLEM_MS);
}

function keep() {
  if (!project || !tuning) return;
  const { level, digest } = tuning;
  const kept = {
    level,
    digest,
    edits: keeping.edits,
    aim: matching.aim,
    ghost: ghost.value,
    held: flags.chosen,
  };
  own = { id: project.id, kept };
  withStorage((storage) => storage.setItem(`reach-tune ${own?.id}`, JSON.stringify(kept)));
}

/** @param {string} id @returns {Kept | null} */
function recall(id) {
  if (own?.id === id) return own.kept;
  return withStorage((storage) => JSON.parse(storage.getItem(`reach-tune ${id}`) ?? "null"));
}
