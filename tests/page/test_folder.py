"""What the commands may replace and remove in the folder of --out."""

import shutil
from pathlib import Path

import pytest
from PIL import Image, PngImagePlugin

from reach.files import is_foreign
from tests.cli.game import BROKEN, GOOD, add_level, write

RELEASED = Path(__file__).with_name("released")  # as the release without signatures wrote them
COMMANDS = {
    "check": (["check"], ["good.png", "index.html"]),
    "render": (["render"], ["good.png"]),
    "diff": (["diff", "--set", "run.speed=20"], ["good.png", "index.html", "summary.png"]),
    "arc": (["arc"], ["arc.png"]),
    "inspect": (["inspect", "maps/good.tmx"], ["good-roles.png"]),
}
LIMITS = ["limits", "--vary", "jump.height", "--step", "100"]


def contents(folder="out"):
    return {file.name: file.read_bytes() for file in Path(folder).iterdir()}


def users_file(path):
    write(path, "<!doctype html><title>My game</title>")
    if Path(path).suffix == ".png":
        Image.new("RGB", (1000, 200), "white").save(path)


@pytest.mark.parametrize("command", COMMANDS)
def test_a_users_file_stays_and_the_output_takes_another_name_each_time(reach, command):
    arguments, names = COMMANDS[command]
    for name in names:
        users_file(f"out/{name}")
    before, others = contents(), [name.replace(".", ".reach.") for name in names]
    for _ in range(2):
        done = reach(*arguments, "--out", "out")
        assert done.status < 2
        assert set(contents()) == {*names, *others}
        assert before.items() <= contents().items()
        assert all(str(Path("out", name)) in done.err for name in (*names, *others))
    if "index.html" in names:
        assert b'src="good.reach.png"' in contents()["index.reach.html"]


@pytest.mark.parametrize(
    "arguments", [*(each for each, _ in COMMANDS.values()), LIMITS], ids=lambda each: each[0]
)
def test_a_second_run_replaces_what_the_first_wrote(reach, arguments):
    reach(*arguments, "--out", "out")
    first = contents()
    done = reach(*arguments, "--out", "out")
    assert (done.status < 2, "instead" in done.err, contents()) == (True, False, first)


def test_limits_leaves_a_users_picture_and_says_so(reach):
    users_file("out/limits.png")
    before = contents()
    assert str(Path("out/limits.png")) in reach(*LIMITS, "--out", "out").err
    assert before.items() <= contents().items()


def test_the_image_of_a_tileset_beside_its_map_is_unchanged(reach):
    add_level("maps/t.tmx", GOOD)
    users_file("maps/t.png")
    before = contents("maps")
    assert reach("check", "--out", "maps").status == 0
    assert before.items() <= contents("maps").items()


def test_the_other_name_is_not_a_users_or_another_levels_either(reach):
    add_level("maps/good.reach-2.tmx", GOOD)
    for name in ("good.png", "good.reach.png"):
        users_file(f"out/{name}")
    levels = reach("render", "--out", "out", "--format=json").json["levels"]
    assert {each["picture"] for each in levels} == {"out/good.reach-2.png", "out/good.reach-3.png"}


def test_a_file_that_the_user_names_is_replaced(reach):
    users_file("plot.png")
    assert reach("arc", "--out", "plot.png").status == 0
    assert not is_foreign(Path("plot.png"))


def test_what_the_user_has_edited_is_the_users(reach):
    reach("check", "--out", "out")
    page = Path("out/index.html")
    page.write_bytes(page.read_bytes().replace(b"\n", b"\r\n"))  # as git may check it out
    assert not is_foreign(page)
    page.write_bytes(page.read_bytes().replace(b"<main>", b"<main>Notes"))
    with Image.open("out/good.png") as picture:
        comments = PngImagePlugin.PngInfo()
        comments.add_text("Comment", picture.text["Comment"])  # which paint programs keep
        picture.paste("red", (300, 100, 320, 120))
        picture.save("out/good.png", pnginfo=comments)
    assert is_foreign(page)
    assert is_foreign(Path("out/good.png"))


def test_links_folders_and_empty_files_are_foreign(reach):
    reach("arc", "--out", "arc.png")
    Path("link.png").symlink_to("arc.png")
    Path("dangling.png").symlink_to("gone.png")
    Path("empty.png").touch()
    Path("cut.png").write_bytes((RELEASED / "good.png").read_bytes()[:900])
    names = ("link.png", "dangling.png", "empty.png", "cut.png", "maps")
    assert all(is_foreign(Path(name)) for name in names)


def test_what_the_released_version_wrote_is_replaced(reach):
    shutil.copytree(RELEASED, "out")
    before = contents()
    reach("check", "--out", "out")
    reach(*LIMITS, "--out", "out")
    assert set(contents()) == set(before) == {"good.png", "index.html", "limits.png"}
    assert not before.items() & contents().items()


def test_a_picture_is_not_ours_for_being_on_a_released_page(reach):
    shutil.copytree(RELEASED, "out")
    users_file("out/good.png")  # put back from git, after that release had replaced it
    reach("check", "--out", "out")
    assert "good.reach.png" in contents()


@pytest.mark.parametrize("command", ["check", "render", "diff"])
def test_only_the_picture_of_a_deleted_level_is_removed(reach, command):
    arguments = COMMANDS[command][0]
    for name in ("gone", "unlisted"):
        add_level(f"maps/{name}.tmx", GOOD)
    reach(*arguments, "--out", "out")
    reach("arc", "--out", "out")
    users_file("out/art.png")
    shutil.copy("out/gone.png", "out/keepsake.png")
    before = set(contents())
    Path("maps/gone.tmx").unlink()
    reach(*arguments, "maps/good.tmx", "--out", "out")
    assert set(contents()) == before - {"gone.png"}


def test_a_level_is_not_taken_for_deleted_from_another_folder(reach, game, monkeypatch):
    add_level("maps/far.tmx", BROKEN)
    reach("check", "--out", "out")
    monkeypatch.chdir("maps")
    reach("check", "good.tmx", "--out", "../out")
    monkeypatch.chdir(game)
    shutil.move("out", "maps/moved")
    reach("check", "maps/good.tmx", "--out", "maps/moved")
    assert "far.png" in contents("maps/moved")


def test_a_picture_goes_once_its_level_has_another_or_none(reach):
    reach("check", "--out", "out")
    add_level("maps/ice/good.tmx", GOOD)
    reach("check", "--out", "out")
    assert set(contents()) == {"ice-good.png", "maps-good.png", "index.html"}
    write("maps/good.tmx", "<map")
    reach("check", "--out", "out")
    assert set(contents()) == {"ice-good.png", "index.html"}


def test_a_diff_leaves_the_overlay_of_a_level_that_it_finds_unchanged(reach):
    reach("check", "--out", "out")
    reach("diff", "--set", "run.speed=120", "--out", "out")
    assert "good.png" in contents()


def test_a_broken_config_replaces_an_earlier_verdict_but_starts_no_report(reach):
    reach("check", "--out", "out")
    write("reach.toml", "levels = ")
    assert [reach("check", "--out", folder).status for folder in ("out", "new")] == [2, 2]
    page = contents()["index.html"]
    assert (b"reach.toml" in page, b"1 passed" in page) == (True, False)
    assert not Path("new").exists()
