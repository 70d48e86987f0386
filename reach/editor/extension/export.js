// The export formats, which refuse a level that fails.

const FORMATS = { "reach-json": "json", "reach-tmx": "tmx" };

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
    const passes = level.status === "pass";
    const heading = passes ? "reach has warnings." : "reach refused the export.";
    const issues = issuesOf(level);
    const text = [heading].concat(summary(issues)).join("\n");
    // The command line has no Issues panel, and drops what is returned.
    if (!tiled.mapEditor && (!passes || issues.length)) console.error(text);
    return passes ? tiled.mapFormat(FORMATS[format]).write(map, target) : text;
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
