"""Names in every script: in a line of text, in a picture and as a file's name."""

import unicodedata

import numpy as np
import pytest

from reach.draw.canvas import Canvas
from reach.draw.frame import TEXT, TITLE, Heading
from reach.report.names import picture_names
from reach.text import log_line, plain
from tests.draw.pixels import bare_map, decoded

PERSIAN = "غار\u200cهای یخی"  # noqa: RUF001
BEYOND_THE_FONT = ["水の洞窟", "第一关\u3000森林", "ถ้ำ\u200bน้ำแข็ง", "बर्फ़ीली गुफा", PERSIAN, "מערה"]


@pytest.mark.parametrize(
    "name", [*BEYOND_THE_FONT, "niveau\u00a02", "fin\u202f!", "क्\u200dष", "🧑\u200d🚀"]
)
def test_spaces_and_joiners_that_spell_a_name_are_kept(name):
    assert plain(name) == name


@pytest.mark.parametrize("char", "\0\t\n\r\x1b\x7f\x85\x9b\u2028\u2029\u202e\u2067\udcff\uffff")
def test_what_a_terminal_acts_on_is_escaped_in_any_company(char):
    assert plain(f"水{char}水") == f"水{ascii(char)[1:-1]}水"


def test_an_invisible_character_amid_ascii_is_shown():
    assert plain("goal\u200b") == r"goal\u200b"
    assert plain("\ufeffgoal") == r"\ufeffgoal"


def test_a_wide_space_does_not_hide_a_command_to_a_ci_runner():
    assert log_line("\u3000::error::a").startswith("./")


@pytest.mark.parametrize("font", [TITLE, TEXT])
@pytest.mark.parametrize("name", BEYOND_THE_FONT)
def test_a_picture_leaves_out_a_word_that_it_cannot_set(font, name):
    assert font.fitted(f"maps/{name}-2.tmx", 900) == "maps/[…]-2.tmx"


@pytest.mark.parametrize("name", ["Höhle", "пещера", "σπηλιά", "hang động", "a → b · c"])
def test_a_picture_keeps_the_words_that_it_can_set_however_they_are_composed(name):
    assert TITLE.fitted(unicodedata.normalize("NFD", name), 900) == name


def test_a_title_is_drawn_without_boxes_or_escapes():
    def drawn(title):
        return decoded(Canvas(bare_map((0, 0, 320, 160))).png(Heading(title)))

    assert np.array_equal(drawn("a\u3000b\u00a0c/水.tmx"), drawn("a b c/[…].tmx"))


def test_a_pictures_file_name_keeps_its_vowels():
    assert picture_names(["गुफा.tmx", "ถ้ำ.tmx", "a: b?.tmx"]) == ["गुफा.png", "ถ้ำ.png", "a_b_.png"]
