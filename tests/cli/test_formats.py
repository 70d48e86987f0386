import json
import sys
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from reach.report.names import picture_names
from reach.text import plain
from tests.cli.game import BROKEN, DEAD_END, add_level, write

NAME = "<b>$x$ [red]a[/red](http://b) {0} *c*|`d` %0A ##[group]\n::error::e\r&amp;"
FILE = "::error::<i>$y$ [a](b),%0A\n::stop::é.tmx"
odd_files = pytest.mark.skipif(sys.platform == "win32", reason="Windows forbids such file names")


@pytest.fixture
def mixed(reach):
    """Checks a level of each kind."""
    add_level("maps/far.tmx", BROKEN)
    add_level("maps/pit.tmx", DEAD_END)
    write("maps/cut.tmx", "\n<map")
    return lambda form, *more: reach("check", "--format", form, *more)


@pytest.fixture
def hostile(reach):
    add_level(FILE, BROKEN, NAME)
    return lambda form, *more: reach("check", FILE, "--format", form, *more).out


def test_every_format_has_the_same_exit_status(mixed):
    for form in ("text", "json", "github", "sarif", "junit", "markdown"):
        assert [mixed(form, path).status for path in ("maps/pit.tmx", "maps/far.tmx")] == [0, 1]
        assert mixed(form).status == 2


def test_github_annotates_each_cause_at_its_objects_line(mixed):
    assert [line.split("::")[1] for line in mixed("github").out.splitlines()[:-1]] == [
        "error file=maps/cut.tmx,line=2,title=not-checked",
        "error file=maps/far.tmx,line=9,title=goal-unreachable",
        "warning file=maps/pit.tmx,title=dead-end",
    ]


def test_sarif_has_every_finding_and_describes_every_rule(mixed):
    from reach.config.schema import Rules

    log = mixed("sarif").json
    [run] = log["runs"]
    rules = {rule["id"] for rule in run["tool"]["driver"]["rules"]}
    assert log["version"] == "2.1.0"
    assert rules >= set(Rules.__struct_encode_fields__) - {"min_window"}
    assert rules >= {result["ruleId"] for result in run["results"]}
    assert [result["level"] for result in run["results"]] == ["error"] * 5 + ["warning"]
    assert run["invocations"] == [{"executionSuccessful": False}]


@pytest.mark.parametrize(("more", "failures"), [([], "1"), (["--strict"], "2")])
def test_junit_has_a_case_for_each_level(mixed, more, failures):
    [suite] = ElementTree.fromstring(mixed("junit", *more).out)
    assert suite.attrib == {"name": "reach", "tests": "4", "failures": failures, "errors": "1"}
    assert [case[0].tag for case in suite][:3] == ["error", "failure", "system-out"]


def test_markdown_lists_the_worst_first(mixed):
    rows = [line for line in mixed("markdown").out.splitlines() if line.startswith("| maps/")]
    assert [row[7:].split(".")[0] for row in rows] == ["cut", "far", "pit", "good"]


@odd_files
def test_names_are_plain_in_text(hostile):
    lines = hostile("text").splitlines()
    assert len(lines) == 4
    assert "<b>$x$ [red]a[/red](http://b)" in lines[0]
    assert not any(line.lstrip().startswith("::") or "##[" in line for line in lines)


@odd_files
def test_names_are_exact_in_json(hostile):
    [level] = json.loads(hostile("json"))["levels"]
    assert (level["path"], level["findings"][0]["name"]) == (FILE, NAME)


@odd_files
def test_names_are_plain_in_annotations(hostile):
    annotation, _ = hostile("github").splitlines()
    _, head, message = annotation.split("::", 2)
    properties = dict(pair.split("=") for pair in head.removeprefix("error ").split(","))
    assert unquote(properties["file"]) == FILE
    assert plain(NAME) in unquote(message)


@odd_files
def test_names_are_plain_in_sarif(hostile):
    result = json.loads(hostile("sarif"))["runs"][0]["results"][0]
    uri = result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
    assert (unquote(uri), ":" in uri) == (FILE, False)
    assert r"\[red\]a\[/red\](http://b) {{0}}" in result["message"]["text"]


@odd_files
def test_names_are_plain_in_junit(hostile):
    case = ElementTree.fromstring(hostile("junit")).find("*/testcase")
    assert case.get("name") == plain(FILE)
    assert plain(NAME) in case.find("failure").get("message")


@odd_files
def test_names_are_plain_in_markdown(hostile):
    blocks = MarkdownIt().enable("table").parse(hostile("markdown"))
    texts = [token.content for b in blocks for token in b.children or () if token.type == "text"]
    assert texts.count(plain(FILE)) == 2
    assert any(plain(NAME) in text for text in texts)


@odd_files
def test_names_are_plain_in_the_page(hostile):
    hostile("text", "--out", "out")
    page = Path("out/index.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;$x$" in page
    assert "<b>$x$" not in page
    assert "<i>$y$" not in page
    assert len(list(Path("out").glob("*.png"))) == 1


def test_picture_names_never_collide_even_where_case_is_ignored():
    paths = ["a/Cave.tmx", "b/a/cave.tmx", "a-cave.tmx", "a-cave-2.tmx", "?.tmx", "*.tmx", "x.tmx"]
    names = picture_names(paths, taken=["X.png"])
    assert len({name.lower() for name in names} - {"x.png"}) == len(paths)
