"""Puts the real engines in a folder of their own, each from its makers' or Debian's registry."""

import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import warnings
from pathlib import Path

from platformdirs import user_cache_path

VERSIONS = {"godot-4": "4.6.3", "phaser-arcade": "3.90.0", "python-arcade": "3.3.3"}
FOLDER = Path(os.environ.get("REACH_ENGINES") or user_cache_path("reach-engines")).absolute()
SID = (
    "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]"
    " http://deb.debian.org/debian sid main\n"
)


def folder_of(engine):
    return FOLDER / f"{engine}-{VERSIONS[engine]}"


def is_installed(engine):
    return folder_of(engine).is_dir() or (engine == "godot-4" and "GODOT" in os.environ)


def install(engine):
    """Does nothing if it is there. A folder gets its name only once it is whole."""
    if is_installed(engine):
        return
    FOLDER.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=FOLDER) as scratch:
        into = Path(scratch, "engine")
        into.mkdir()
        fetch = {"godot-4": _godot, "phaser-arcade": _phaser, "python-arcade": _arcade}[engine]
        fetch(VERSIONS[engine], into, Path(scratch))
        into.rename(folder_of(engine))


def godot_command():
    """Sid's build needs sid's C library, so it is started through that library's own loader."""
    if own := os.environ.get("GODOT"):
        return [own]
    root = folder_of("godot-4")
    libraries = root / "usr/lib" / sysconfig.get_config_var("MULTIARCH")
    loader = next(libraries.glob("ld-linux*"))
    return [loader, "--library-path", f"{libraries}:{libraries}/pulseaudio", root / "usr/bin/godot"]


def _godot(version, into, scratch):
    """apt gets lists of its own, in which nothing is installed, so the system stays as it is."""
    if not shutil.which("apt-get"):
        sys.exit(f"Godot comes from Debian's packages. Without apt, set GODOT to Godot {version}.")
    for name in ("lists/partial", "archives/partial", "none"):
        (scratch / name).mkdir(parents=True)
    (scratch / "sources.list").write_text(SID)
    (scratch / "status").touch()
    places = {
        "Etc::sourcelist": "sources.list",
        "Etc::sourceparts": "none",
        "State::lists": "lists",
        "State::status": "status",
        "Cache": "",
    }
    options = [f"-oDir::{key}={scratch / name}" for key, name in places.items()]
    _run("apt-get", *options, "update")
    offered = _run("apt-cache", *options, "madison", "godot").split("|")[1].strip()
    if not offered.startswith(version + "+"):
        # Sid keeps only its newest package. The comparison shows whether the rules still hold.
        warnings.warn(f"Debian sid has moved from Godot {version} to {offered}", stacklevel=1)
    download = "install", "--download-only", "--yes", "--no-install-recommends"
    _run("apt-get", *options, *download, f"godot={offered}")
    for package in (scratch / "archives").glob("*.deb"):
        _run("dpkg-deb", "--extract", package, into)


def _phaser(version, into, scratch):
    _run("npm", "install", "--ignore-scripts", "--prefix", scratch, f"phaser@{version}")
    shutil.copy(scratch / "node_modules/phaser/dist/phaser.js", into)


def _arcade(version, into, _):
    _run(sys.executable, "-m", "pip", "install", "--target", into, f"arcade=={version}")


def _run(*command):
    ended = subprocess.run(command, capture_output=True, text=True, timeout=900)
    if ended.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{ended.stdout}{ended.stderr}")
    return ended.stdout
