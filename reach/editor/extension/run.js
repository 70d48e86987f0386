// Runs reach on a map, and reads its result.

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
        const command = ["check", copy, "--as", path, "--format", "json"];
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
