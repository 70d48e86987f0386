// Lists a result in the Issues panel, and takes the user to a finding.

const MOST_LINES = 8; // of findings in a dialog; the Issues panel has them all

const listed = new Map(); // for each map file, the texts of its latest issues

// A result as lines of plain text, the worst first, each with its finding if it has one.
function issuesOf(level) {
    const issues = level.findings.map((finding) => ({
        isError: finding.severity === "error",
        text: plain(`${finding.message} [${finding.rule}]`),
        finding: finding,
    }));
    for (const note of (level.notes || []).filter((each) => each.startsWith("in other rooms")))
        issues.push({ isError: false, text: plain(note) });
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
