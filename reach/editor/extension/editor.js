// Hooks the checks into the editor: its saves, its menu and its export formats.

// Not under the extensions folder, where every write makes Tiled reload its scripts.
const STATE = FileInfo.path(tiled.extensionsPath) + "/reach";
const OFF_SWITCH = STATE + "/no-check-on-save";

let saving = null; // the save under way: its map, and whether an export has checked it

function start() {
    // Installed for the user and for the project, this runs twice. The project's settings win.
    const installed = readJson(FileInfo.path(__filename) + "/settings.json");
    const isSecond = "reachSettings" in shared;
    if (!isSecond || installed.for_project) shared.reachSettings = installed;
    if (isSecond) return;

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
}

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

function readJson(path) {
    const file = new TextFile(path, TextFile.ReadOnly);
    const text = file.readAll();
    file.close();
    return JSON.parse(text);
}
