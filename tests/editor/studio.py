"""A small game in an awkward folder, and a real Tiled with its own settings to open it in."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from xml.sax.saxutils import quoteattr

from reach.cli import main
from tests.tiled.maps import CASES, headless

CONFIG = """
[body]
width = 12
height = 24
[run]
speed = 180
[jump]
height = 48
time_to_apex = 0.3

[[override]]
levels = ["niveaux/lune*.tmx"]
jump.height = 160

[[match]]
role = "solid"
tileset = "rock"
[[match]]
role = "spawn"
name = "start"
[[match]]
role = "goal"
property = { ends = true }
"""
PROJECT = {
    "propertyTypes": [
        {
            "id": 1,
            "name": "Door",
            "type": "class",
            "useAs": ["object"],
            "members": [{"name": "ends", "type": "bool", "value": True}],
        }
    ]
}
TILESET = """<tileset name="rock" tilewidth="16" tileheight="16" tilecount="1" columns="1">
<image source="t.png" width="16" height="16"/></tileset>"""
TEMPLATE = '<template><object type="Door" width="16" height="16"/></template>'
MAP = """<map version="1.8" orientation="orthogonal" width="12" height="16" tilewidth="16"
tileheight="16" nextlayerid="3" nextobjectid="3">{export}
<tileset firstgid="1" source="../décor/rock.tsx"/>
<layer id="1" name="ground" width="12" height="16"><data encoding="csv">{cells}</data></layer>
<objectgroup id="2" name="things"><object id="1" name="start" x="24" y="240"><point/></object>
<object id="2" template="../décor/door.tx" name={name} x="160" y="{y}"/></objectgroup></map>"""
PATIENT = ["--save-timeout", "60"]  # on a busy machine, a check outlasts the usual wait
REAL = "import runpy; runpy.run_module('reach', run_name='__main__')"
LOW, HIGH = 224, 80  # for the goal: on the ground, and in reach only with the override


class Studio:
    """The goal is one only by its template's class and the project, so a check needs all three."""

    def __init__(self, root):
        self.home = root / "chez moi #é"
        self.game = root / "mon jeu é 水"
        self.extensions = self.home / "tiled" / "extensions"
        self.out = root / "ailleurs à"
        self.report = self.home / "tiled" / "reach" / "report"
        self.environment = {"LC_ALL": "C.UTF-8", "XDG_CACHE_HOME": str(self.home)}
        self.home.mkdir(mode=0o700)
        self.out.mkdir()
        write(self.game / "reach.toml", CONFIG)
        write(self.game / "jeu.tiled-project", json.dumps(PROJECT))
        write(self.game / "décor" / "rock.tsx", TILESET)
        write(self.game / "décor" / "door.tx", TEMPLATE)
        shutil.copy(CASES / "t.png", self.game / "décor")
        self.prefer("[Install]\nCheckForUpdates=false\nDisplayNews=false")
        self.install()

    def install(self, *options):
        assert (
            main(["tiled", "install", "--extensions", str(self.extensions), *PATIENT, *options])
            == 0
        )

    def prefer(self, lines):
        path = self.home / "mapeditor.org" / "tiled.conf"
        write(path, (path.read_text() if path.exists() else "") + lines + "\n")

    def map(self, file, y, name="porte é", export=None):
        settings = (
            f'<editorsettings><export target="{export}" format="reach-json"/></editorsettings>'
        )
        cells = ",".join(["0"] * 12 * 15 + ["1"] * 12)
        text = MAP.format(cells=cells, y=y, name=quoteattr(name), export=settings if export else "")
        return write(self.game / "niveaux" / file, text)

    def replace_reach(self, code=None):
        """Have the extension run this code, or the real thing, and log each run for `runs`."""
        log = f"open({str(self.home / 'runs')!r}, 'a').write('.')\n"
        self.set(python=sys.executable, arguments=["-P", "-c", log + (code or REAL)])

    def set(self, **values):
        path = self.extensions / "reach" / "settings.json"
        path.write_text(json.dumps(json.loads(path.read_text()) | values))

    @property
    def runs(self):
        log = self.home / "runs"
        return len(log.read_text()) if log.exists() else 0

    def tiled(self, *arguments, cwd=None):
        before = self._files()
        ended = subprocess.run(
            ["tiled", *map(str, arguments)],
            env=headless(self.home) | self.environment,
            cwd=cwd or self.out,
            capture_output=True,
            encoding="utf-8",
            timeout=180,
        )
        assert self._files() == before, "a temporary file was left behind"
        return ended

    def export(self, format, source, target, *options, cwd=None):
        return self.tiled("--export-map", *options, format, source, target, cwd=cwd)

    def edit(self, steps, *arguments, **paths):
        """Run JavaScript in the editor, with each of `paths` as a constant."""
        output = self.home / "seen.json"
        constants = "".join(f"const {k} = {json.dumps(str(v))};" for k, v in paths.items())
        script = Path(__file__).with_name("driver.js").read_text()
        script = script.replace("  STEPS", constants + steps)
        driver = write(self.extensions / "driver.js", script.replace("OUTPUT", f'"{output}"'))
        ended = self.tiled("--new-instance", *arguments)
        driver.unlink()
        assert ended.returncode == 0, ended.stderr
        seen = SimpleNamespace(**json.loads(output.read_text(encoding="utf-8")))
        assert seen.crash is None, seen.crash
        assert self.report.exists() == ("answer = true" in steps)
        return seen

    def _files(self):
        return sorted(self.game.rglob("*"))


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path
