from html.parser import HTMLParser

from reach.report.page import Entry, page
from reach.results import Finding, Miss


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    def values(self, attribute):
        return [attributes[attribute] for _, attributes in self.tags if attribute in attributes]


def finding(message, cause=None, severity="error"):
    miss = cause and Miss("short", cause)
    return Finding("pickup-unreachable", severity, message, 0, 0, 7, (1, 2), miss=miss)


def test_the_worst_level_comes_first():
    entries = [Entry("fine.tmx", "pass", 3, [], None), Entry("broken.tmx", "fail", 0, [], None)]
    html = page("Title", "Summary", entries)
    assert html.index("broken.tmx") < html.index("fine.tmx")
    assert html.rindex("broken.tmx") < html.rindex("fine.tmx")


def test_findings_with_one_cause_are_grouped_and_errors_lead():
    coins = [finding(f"coin {index};", "7 px too high") for index in range(20)]
    findings = [finding("a tight jump", severity="warning"), *coins, finding("gem", "sealed off")]
    text = Parsed(page("", "", [Entry("a.tmx", "fail", 0, findings, None)])).text
    assert "20 errors, one cause: 7 px too high" in text
    assert all(coin.message in text for coin in coins)
    assert text.index("error: gem") < text.index("warning: a tight jump")


def test_names_stay_text():
    def built(name):
        entry = Entry(name, name, 0, [finding(name, name)] * 2 + [finding(name)], name, (name,))
        return Parsed(page(name, name, [entry], name))

    odd = built('"><i>{{ 1 }}</script>\n')
    assert [tag for tag, _ in odd.tags] == [tag for tag, _ in built("a").tags]
    assert '"><i>{{ 1 }}</script>\\n' in odd.text


def test_pictures_are_quoted_and_nothing_else_is_fetched():
    entry = Entry("a", "pass", 0, [], "é dir/a:#1?%\udcff.png")
    parsed = Parsed(page("", "", [entry], picture="chart.png"))
    assert parsed.values("src") == ["chart.png", "%C3%A9%20dir/a%3A%231%3F%25%FF.png"]
    assert parsed.values("href") == ["data:,", "#level-1"]
