// The Tiled extension of reach, for Tiled 1.8.2 and later.
// `reach tiled install` copies this file and writes settings.json beside it.

(function (shared) {
    "use strict";

    const FORMATS = { "reach-json": "json", "reach-tmx": "tmx" };
    const MOST_LINES = 8; // of findings in a dialog; the Issues panel has them all
    const PICTURE = { width: 720, height: 400 }; // the most that a message box shows on a laptop
    // Not under the extensions folder, where every write makes Tiled reload its scripts.
    const STATE = FileInfo.path(tiled.extensionsPath) + "/reach";
    const OFF_SWITCH = STATE + "/no-check-on-save";
    const REPORT = STATE + "/report";

    // Installed for the user and for the project, this file runs twice. The project's settings win.
    const installed = readJson(FileInfo.path(__filename) + "/settings.json");
    const isSecond = "reachSettings" in shared;
    if (!isSecond || installed.for_project) shared.reachSettings = installed;
    if (isSecond) return;

    let saving = null; // the save under way: its map, and whether an export has checked it
    const listed = new Map(); // for each map file, the texts of its latest issues

    // Running reach

    // The result for a map as it is in memory, under the config and name of the file at `path`.
    function check(map, path, seconds, options = []) {
        // Beside the real file, the copy has the same project and the same way to its tilesets.
        const folder = FileInfo.path(path);
        const copy = `${folder}/.reach-${Math.random().toString(36).slice(2)}.tmx`;
        try {
            try {
                tiled.mapFormat("tmx").write(map, copy);
            } catch (error) {
                throw new Error(`cannot write a temporary copy in ${folder}: ${error.message}`);
            }
            const command = ["check", copy, "--as", path, "--format", "json", "--no-cache"];
            return levelIn(run(command.concat(options), folder, seconds));
        } catch (error) {
            return unchecked(error.message);
        } finally {
            if (File.exists(copy)) File.remove(copy);
        }
    }

    function run(command, folder, seconds) {
        const settings = shared.reachSettings;
        const process = new Process();
        try {
            process.codec = "UTF-8";
            process.workingDirectory = folder;
            if (!process.start(settings.python, settings.arguments.concat(command)))
                throw new Error(`cannot start ${settings.python}; run "reach tiled install" again`);
            // Qt drains both pipes while it waits, so no amount of output stalls the check.
            if (!process.waitForFinished(Math.ceil(seconds * 1000))) {
                process.kill();
                process.waitForFinished(1000);
                throw new Error(`the check took more than ${seconds} s and was stopped`);
            }
            return { code: process.exitCode, out: process.readStdOut(), err: process.readStdErr() };
        } finally {
            process.close();
        }
    }

    function levelIn(ended) {
        if (ended.err) tiled.log(ended.err); // the Console has it all, an issue only its end
        const said = ended.err.trim().split(/\r?\n/).slice(-2).join("; ");
        const failure = new Error(said || `reach ended with status ${ended.code} and no result`);
        let level;
        try {
            level = JSON.parse(ended.out).levels[0];
        } catch (error) {
            throw failure;
        }
        if (!level || (level.status === "pass" && ended.code !== 0)) throw failure;
        return level;
    }

    function unchecked(reason) {
        return { status: "error", error: reason, findings: [] };
    }

    function hasConfig(path) {
        const folder = FileInfo.path(path);
        return folder !== path && (File.exists(folder + "/reach.toml") || hasConfig(folder));
    }

    // Showing a result

    // A result as lines of plain text, the worst first, each with its finding if it has one.
    function issuesOf(level) {
        const issues = level.findings.map((finding) => ({
            isError: finding.severity === "error",
            text: plain(`${finding.message} [${finding.rule}]`),
            finding: finding,
        }));
        if (level.error)
            issues.unshift({ isError: true, text: plain(`not checked: ${level.error}`) });
        // A missed goal must not be lost among twenty coins.
        const isPickup = (issue) => issue.finding && issue.finding.rule === "pickup-unreachable";
        const rank = (issue) => (!issue.isError ? 2 : isPickup(issue) ? 1 : 0);
        return [].concat(...[0, 1, 2].map((at) => issues.filter((issue) => rank(issue) === at)));
    }

    function summary(issues) {
        const lines = issues.slice(0, MOST_LINES).map((issue) => issue.text);
        const more = issues.length - lines.length;
        return more ? lines.concat(`and ${more} more`) : lines;
    }

    function listIssues(map, level) {
        const path = map.fileName;
        const name = plain(FileInfo.fileName(path) || "untitled");
        const issues = issuesOf(level);
        for (const issue of issues) {
            const goThere = () =>
                issue.finding && reveal(path ? tiled.open(path) : map, issue.finding);
            if (issue.isError) tiled.error(`${name}: ${issue.text}`, goThere);
            else tiled.warn(`${name}: ${issue.text}`, goThere);
        }
        for (const tileset of map.tilesets.filter((each) => each.fileName && each.modified))
            tiled.warn(`${name}: checked without the unsaved changes to ${plain(tileset.name)}`);
        if (level.error) return;
        // A script cannot take an issue off the list, so say which ones are stale.
        const texts = new Set(issues.map((issue) => issue.text));
        for (const text of listed.get(path) || [])
            if (!texts.has(text)) tiled.warn(`${name}: no longer applies: ${text}`);
        listed.set(path, texts);
    }

    function reveal(map, finding) {
        if (!map || !tiled.openAssets.includes(map)) return;
        tiled.activeAsset = map;
        map.selectedObjects = objectsIn(map).filter((object) => object.id === finding.object_id);
        tiled.mapEditor.currentMapView.center = Qt.point(finding.x, finding.y);
    }

    function plain(text) {
        const escaped = (char) => "\\u" + char.charCodeAt(0).toString(16).padStart(4, "0");
        const unprintable = /[\u0000-\u001f\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g;
        return text.replace(/\n/g, "\\n").replace(unprintable, escaped);
    }

    function html(text) {
        return text.replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);
    }

    // Exporting

    function exportChecked(format, map, target) {
        const source = tiled.mapEditor ? openMapLike(map) : { fileName: commandLineSource(format) };
        let level = unchecked(
            "the map's own file is unknown, and so is its reach.toml; save it first"
        );
        if (source && source.fileName) {
            level = check(map, source.fileName, shared.reachSettings.timeout);
            if (tiled.mapEditor) listIssues(source, level);
            if (saving && saving.map === source) saving.checked = true;
        }
        // Qt takes a message for markup only if its first line has some, so that line is fixed.
        const refusal = ["reach refused the export."].concat(summary(issuesOf(level))).join("\n");
        if (level.status === "pass") return tiled.mapFormat(FORMATS[format]).write(map, target);
        if (!tiled.mapEditor) console.error(refusal); // the command line drops what is returned
        return refusal;
    }

    // An exporter is handed a nameless copy, of the map being saved or else of the one in front.
    function openMapLike(copy) {
        const candidates = [saving && saving.map, tiled.activeAsset];
        return candidates.find((map) => map && map.isTileMap && outline(map) === outline(copy));
    }

    // What tells maps apart and survives every export option.
    function outline(map) {
        const layers = layersIn(map).map((layer) => [layer.id, layer.name]);
        const objects = objectsIn(map).map((object) => [object.id, object.x, object.y]);
        return JSON.stringify([map.width, map.height, layers, objects]);
    }

    // In `tiled --export-map FORMAT SOURCE TARGET`.
    function commandLineSource(format) {
        const words = commandLine().filter((word) => !word.startsWith("-"));
        const source = words.includes(format) && words[words.indexOf(format) + 1];
        if (!source) return "";
        const folder = FileInfo.isAbsolutePath(source) ? "" : FileInfo.canonicalPath(".") + "/";
        return FileInfo.cleanPath(folder + source);
    }

    function commandLine() {
        return Array.from(Qt.application.arguments);
    }

    function registerFormats() {
        for (const format of Object.keys(FORMATS)) {
            // A second format for a suffix would break `tiled --export-map a.tmx b.json`.
            if (commandLine().includes("--export-map") && !commandLine().includes(format)) continue;
            tiled.registerMapFormat(format, {
                name: `${FORMATS[format].toUpperCase()} map checked by reach`,
                extension: FORMATS[format],
                write: (map, target) => exportChecked(format, map, target) || undefined,
            });
        }
    }

    // Saving

    function checkSaved(map) {
        const checked = saving && saving.map === map && saving.checked;
        saving = null;
        if (map.isTileMap && !checked && !File.exists(OFF_SWITCH) && hasConfig(map.fileName))
            listIssues(map, check(map, map.fileName, shared.reachSettings.save_timeout));
    }

    function switchCheckOnSave(action) {
        if (action.checked) File.remove(OFF_SWITCH);
        else File.makePath(OFF_SWITCH);
    }

    // The action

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
            if (keepReport) Qt.openUrlExternally(fileUrl(REPORT + "/index.html"));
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
        const verdict = { pass: "The level passes.", fail: "The level fails." }[level.status];
        const lines = summary(issuesOf(level))
            .concat(level.notes || [])
            .map(plain)
            .map(html);
        const text = `<p><b>${verdict || "There is no verdict."}</b></p><p>${lines.join("<br>")}</p>`;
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

    function pictureIn(folder) {
        const entries = (kind) =>
            File.directoryEntries(folder, kind | File.NoDotAndDotDot).map(
                (name) => `${folder}/${name}`
            );
        const here = entries(File.Files).find((path) => path.endsWith(".png"));
        return here || entries(File.Dirs).map(pictureIn).find(Boolean);
    }

    function fileUrl(path) {
        return "file:///" + encodeURI(path.replace(/^\//, "")).replace(/[#?]/g, encodeURIComponent);
    }

    // Tiled's objects

    function layersIn(parent) {
        const layers = [];
        for (let index = 0; index < parent.layerCount; index++) {
            const layer = parent.layerAt(index);
            layers.push(layer, ...(layer.isGroupLayer ? layersIn(layer) : []));
        }
        return layers;
    }

    function objectsIn(map) {
        const layers = layersIn(map).filter((layer) => layer.isObjectLayer);
        return layers.reduce((objects, layer) => objects.concat(Array.from(layer.objects)), []);
    }

    function readJson(path) {
        const file = new TextFile(path, TextFile.ReadOnly);
        const text = file.readAll();
        file.close();
        return JSON.parse(text);
    }

    registerFormats();
    if (!tiled.menus.includes("Map")) return; // the command line has no menus

    tiled.assetAboutToBeSaved.connect((map) => (saving = { map: map, checked: false }));
    tiled.assetSaved.connect(checkSaved);
    tiled.activeAssetChanged.connect(() => (saving = null)); // a failed save signals no end

    tiled.registerAction("ReachCheck", checkActive).text = "Check reachability";
    const onSave = tiled.registerAction("ReachCheckOnSave", switchCheckOnSave);
    onSave.text = "Check reachability on save";
    onSave.checkable = true;
    onSave.iconVisibleInMenu = false; // it would hide the tick
    onSave.checked = !File.exists(OFF_SWITCH);
    tiled.extendMenu("Map", [
        { separator: true },
        { action: "ReachCheck" },
        { action: "ReachCheckOnSave" },
    ]);
})(this);
