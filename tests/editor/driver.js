// A second extension, which plays the user: it runs STEPS, notes what was shown, and quits.
// It loads first and passes reach's calls on to the real editor, but answers message boxes itself.

const editor = tiled;
const seen = { issues: [], dialogs: [], values: [], crash: null };
const doubleClicks = [];
let answer = false; // to every question

function noting(kind) {
    return (text, callback) => {
        seen.issues.push([kind, text]);
        doubleClicks.push(callback);
        editor[kind](text, callback);
    };
}

function answering(text) {
    const source = /<img src="(.*?)">/.exec(text);
    const path = source && source[1].replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code));
    seen.dialogs.push({ text: text, picture_width: path ? new Image(path).width : 0 });
    return answer;
}

const spies = { error: noting("error"), warn: noting("warn"), alert: answering, confirm: answering };
tiled = new Proxy({}, {
    get: (_, name) => spies[name] || editor[name],
    set: (_, name, value) => ((editor[name] = value), true),
});

function note(value) {
    seen.values.push(value);
}

function goalOf(map) {
    return map.layerAt(1).objects.find((object) => object.name !== "start");
}

// A `yield` lets the editor catch up: load a project, or lay out and paint a view.
function* steps() {
    yield;
    STEPS
}

function resume(running, turnsToWait) {
    try {
        if (turnsToWait || !running.next().done)
            return Qt.callLater(() => resume(running, turnsToWait ? turnsToWait - 1 : 20));
    } catch (error) {
        seen.crash = `${error}\n${error.stack}`;
    }
    const file = new TextFile(OUTPUT, TextFile.WriteOnly);
    file.write(JSON.stringify(seen));
    file.commit();
    for (const asset of Array.from(editor.openAssets)) editor.close(asset);
    editor.trigger("Quit");
}

resume(steps(), 0);
