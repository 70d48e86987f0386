// Map > Check reachability: the overlay in a dialog, and the full report in the browser.

const PICTURE = { width: 720, height: 400 }; // the most that a message box shows on a laptop
const REPORT = STATE + "/report";
const BROWSER_WAIT = 15; // seconds

function checkActive() {
    const map = tiled.activeAsset;
    if (!map || !map.isTileMap) return tiled.alert("Open a map to check.", "reach");
    const path = map.fileName || likelyPath(map);
    let keepReport = false;
    try {
        File.remove(REPORT);
        const level = path
            ? check(map, path, shared.reachSettings.timeout, ["--out", REPORT])
            : unchecked("save the map in a folder that has a reach.toml at or above it");
        listIssues(map, level);
        keepReport = showOverlay(level);
        if (keepReport) openInBrowser(REPORT + "/index.html");
    } finally {
        if (!keepReport) File.remove(REPORT);
    }
}

// A map that was never saved borrows the config of its project or of a tileset.
function likelyPath(map) {
    const neighbours = [tiled.projectFilePath].concat(
        map.tilesets.map((each) => each.fileName)
    );
    const found = neighbours.find((path) => path && hasConfig(path));
    return found && FileInfo.path(found) + "/untitled.tmx";
}

// Says whether the user wants the full report. Tiled 1.8 has no dialogs but message boxes.
function showOverlay(level) {
    // Every note follows, so none is wanted among the issues.
    const lines = summary(issuesOf(Object.assign({}, level, { notes: [] })))
        .concat(level.notes || [])
        .map(plain)
        .map(html);
    const text = `<p><b>${verdictOf(level)}</b></p><p>${lines.join("<br>")}</p>`;
    const overlay = pictureIn(REPORT);
    if (!overlay) {
        tiled.alert(text, "reach");
        return false;
    }
    const image = new Image(overlay);
    const scale = Math.min(1, PICTURE.width / image.width, PICTURE.height / image.height);
    // Qt keeps pictures by name, so each check needs a new one.
    const small = `${REPORT}/.${Date.now()}.png`;
    const size = [Math.ceil(image.width * scale), Math.ceil(image.height * scale)];
    image
        .scaled(size[0], size[1], Image.IgnoreAspectRatio, Image.SmoothTransformation)
        .save(small);
    const question = "<p>Open it at full size in the browser?</p>";
    return tiled.confirm(`${text}<p><img src="${html(small)}"></p>${question}`, "reach");
}

function verdictOf(level) {
    if (level.status === "fail") return "The level fails.";
    if (level.status !== "pass") return "There is no verdict.";
    if (level.findings.some((finding) => finding.rule === "nothing-to-reach"))
        return "The level has nothing to reach.";
    return level.findings.length ? "The level passes with warnings." : "The level passes.";
}

function pictureIn(folder) {
    const entries = (kind) =>
        File.directoryEntries(folder, kind | File.NoDotAndDotDot).map(
            (name) => `${folder}/${name}`
        );
    const here = entries(File.Files).find((path) => path.endsWith(".png"));
    return here || entries(File.Dirs).map(pictureIn).find(Boolean);
}

// Qt.openUrlExternally does nothing in Tiled's scripts, so reach opens the page.
function openInBrowser(page) {
    try {
        const ended = run(["tiled", "open", page], FileInfo.path(STATE), BROWSER_WAIT);
        if (ended.code !== 0) throw new Error(ended.err.trim());
    } catch (error) {
        const lines = [error.message, `The report is ${page}`].map(plain).map(html);
        tiled.alert(`<p>${lines.join("</p><p>")}</p>`, "reach");
    }
}

function html(text) {
    return text.replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);
}
