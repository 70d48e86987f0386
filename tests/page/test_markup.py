from html.parser import HTMLParser

from reach.report.folder import Picture
from reach.report.page import Entry, Page, html
from reach.report.verdict import Verdict
from reach.results import Finding, LevelResult, Miss


class Parsed(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html(page).decode())

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    def values(self, attribute):
        return [attributes[attribute] for _, attributes in self.tags if attribute in attributes]


def finding(message, cause=None, severity="error", rule="pickup-unreachable"):
    miss = cause and Miss("short", cause)
    return Finding(rule, severity, message, 0, 0, 7, (1, 2), miss=miss)


def page_of(findings):
    return Parsed(Page("", "fail", "bad", "", [Entry("a.tmx", "fail", "bad", findings=findings)]))


def test_findings_with_one_cause_are_grouped_and_errors_lead():
    coins = [finding(f"coin {index};", "7 px too high") for index in range(20)]
    findings = [finding("a tight jump", severity="warning"), *coins, finding("gem", "sealed off")]
    text = page_of(findings).text
    assert "Out of reach: 20 pickups. One cause: 7 px too high" in text
    assert all(coin.message in text for coin in coins)
    assert text.index("error: gem") < text.index("warning: a tight jump")


def test_many_causes_fold_away_so_that_the_picture_stays_near():
    text = page_of([finding(f"coin {index};") for index in range(30)]).text
    assert text.index("coin 4;") < text.index("25 more causes") < text.index("coin 5;")
    assert "coin 29;" in text


def test_the_gist_of_a_level_is_its_worst_loss():
    def gist(*findings):
        return Verdict(LevelResult("a", "fail", findings=findings)).gist

    trap, goal = finding("a trap", rule="softlock"), finding("", rule="goal-unreachable")
    assert gist(trap, finding(""), finding(""), goal) == "Out of reach: 1 goal, 2 pickups"
    assert gist(finding("", severity="warning"), trap) == "a trap"
    assert gist(finding("", rule="spawn-blocked")).startswith("Everything is out of reach")


def test_a_level_with_nothing_to_reach_is_called_so_as_on_the_console():
    empty = finding("", severity="warning", rule="nothing-to-reach")
    assert Verdict(LevelResult("a", "pass", findings=(empty,))).word == "nothing to reach"


def test_names_stay_text():
    def built(name):
        findings, picture = [finding(name, name)] * 2 + [finding(name)], Picture(name, 1, 1)
        entry = Entry(name, name, "bad", name, [name], [name], findings, findings, picture)
        return Parsed(Page("", "", "bad", name, [entry, entry], [name], picture, name))

    def shape(parsed):
        return [(tag, list(attributes)) for tag, attributes in parsed.tags]

    odd = built("'\"><i>{{ 1 }}</script>\n")
    assert shape(odd) == shape(built("a"))
    assert "'\"><i>{{ 1 }}</script>\\n" in odd.text


def test_pictures_are_quoted_and_have_sizes():
    entry = Entry("a", "pass", "good", picture=Picture("é a:#1?%\udcff.png", 30, 20))
    parsed = Parsed(Page("", "", "good", "", [entry], picture=Picture("chart.png", 9, 8)))
    assert parsed.values("src") == ["chart.png", "%C3%A9%20a%3A%231%3F%25%FF.png"]
    assert (parsed.values("width"), parsed.values("height")) == (["9", "30"], ["8", "20"])
