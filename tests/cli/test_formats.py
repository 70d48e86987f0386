import json
import sys
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from reach import Finding, LevelResult
from reach.report.console import summary_line
from reach.report.gate import gate_text
from reach.report.names import picture_names
from reach.text import plain
from tests.cli.game import BROKEN, DEAD_END, add_level, edit, write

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
        "warning file=maps/pit.tmx,line=3,col=157,endColumn=157,title=dead-end",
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


def test_sarif_has_what_github_requires_of_rules_and_results(mixed):
    [run] = mixed("sarif").json["runs"]
    for rule in run["tool"]["driver"]["rules"]:
        texts = {rule[key]["text"] for key in ("shortDescription", "fullDescription", "help")}
        assert len(texts - {""}) == 3
    for result in run["results"]:
        [location] = result["locations"]
        region = location["physicalLocation"]["region"]
        assert region["startLine"] == region["endLine"] > 1
        assert 1 <= region["startColumn"] < region["endColumn"]


def test_fingerprints_tell_findings_apart_and_survive_edits_around_them(reach):
    def fingerprints():
        results = reach("check", "--format=sarif").json["runs"][0]["results"]
        return [each["partialFingerprints"]["primaryLocationLineHash"] for each in results]

    for name in ("far", "twin"):
        add_level(f"maps/{name}.tmx", BROKEN.replace("ooo", "cco"))
    before = fingerprints()
    add_level("maps/far.tmx", BROKEN.replace("ooo.", "cc.o").replace("####..", "#####."), "new")
    edit("maps/far.tmx", "<layer", "\n\n<layer")
    assert (fingerprints(), len(set(before))) == (before, 8)


@pytest.mark.parametrize(
    ("rule", "words", "counted"),
    [
        ("dead-end", "pass with warnings", "1 passed with warnings"),
        ("nothing-to-reach", "nothing to reach", "1 with nothing to reach"),
    ],
)
def test_no_format_shows_a_warning_as_a_clean_pass(rule, words, counted):
    warning = Finding(rule, "warning", "why", 8, 16, None, (0, 0))
    level = LevelResult("maps/good.tmx", "pass", findings=(warning,))
    assert summary_line(level).lower() == f"maps/good.tmx: {words}; 1 warning"
    assert summary_line(level, strict=True) == "maps/good.tmx: FAIL; 1 warning"
    annotation, total = gate_text("github", [level]).splitlines()
    assert (annotation[:10], total) == ("::warning ", f"1 level: {counted} (1 warning)")
    assert f"| **{words}** |" in gate_text("markdown", [level])
    skipped = ElementTree.fromstring(gate_text("junit", [level])).find("*/*/skipped")
    assert skipped.get("message") == f"{words}: tile 0, 0: why"
    assert json.loads(gate_text("sarif", [level]))["runs"][0]["results"][0]["level"] == "warning"


@pytest.mark.parametrize("form", ["github", "sarif", "junit", "markdown"])
def test_a_run_with_no_level_says_so(reach, form):
    done = reach("check", "--changed", write("notes.txt", ""), "--format", form)
    assert (done.status, "no level was checked" in done.out) == (0, True)


@pytest.mark.parametrize(("more", "failures", "warned"), [([], "1", "1"), (["--strict"], "2", "0")])
def test_junit_has_a_case_for_each_level(mixed, more, failures, warned):
    [suite] = ElementTree.fromstring(mixed("junit", *more).out)
    totals = {"tests": "4", "failures": failures, "errors": "1", "skipped": warned}
    assert suite.attrib == {"name": "reach", **totals}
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
