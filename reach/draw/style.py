"""How things look. Colours follow Okabe and Ito, and no meaning rests on colour alone."""

from dataclasses import dataclass, replace

PAPER = "#ffffff"
INK = "#1c2430"
GREY = "#66707e"
SLATE = "#2c3a52"
BLUE = "#0072b2"
SKY = "#56b4e9"
GREEN = "#008a63"
YELLOW = "#f5d327"
ORANGE = "#e69f00"
RED = "#d54300"
PINK = "#cc79a7"
PURPLE = "#7b3294"
BROWN = "#8a5a19"


@dataclass(frozen=True)
class Style:
    """How a line, area or marker is drawn. Lengths are in picture pixels."""

    legend: str  # empty to stay out of the legend
    colour: str
    width: float = 2.0  # of a line or an outline
    dashes: tuple[float, ...] = ()  # on, off, ...
    fill: float = 0.0  # the opacity of an area or a region
    hatch: str = ""  # as matplotlib spells it
    marker: str = ""  # as matplotlib spells it
    size: float = 12.0  # of a marker
    halo: bool = False  # a pale rim, which keeps a line readable over any art

    def named(self, legend: str) -> "Style":
        return replace(self, legend=legend)


# The style of each role, in drawing order.
ROLES = {
    style.legend: style
    for style in (
        Style("solid", SLATE, width=0, fill=0.2),
        Style("one-way", SLATE, width=0.8, fill=0.15, hatch="||||"),
        Style("breakable", BROWN, width=1, fill=0.3, hatch="++"),
        Style("water", BLUE, width=0, fill=0.2, hatch="o"),
        Style("region", PINK, width=1, fill=0.1, hatch="."),
        Style("refill", GREEN, width=1, fill=0.3, marker="d", size=10),
        Style("ladder", BROWN, width=1, fill=0.15, hatch="----"),
        Style("mover", GREEN, width=1.2, fill=0.4),
        Style("spring", GREEN, width=1, fill=0.3, marker="^"),
        Style("unmodelled", GREY, width=1.2, fill=0.2, hatch="..."),
        Style("forbidden", PURPLE, width=1.5, fill=0.1, hatch="\\\\"),
        Style("hazard (hurts)", ORANGE, width=1, fill=0.25, hatch="////"),
        Style("hazard (kills)", RED, width=0.8, fill=0.25, hatch="xxxx"),
        Style("link", PINK, width=1.2, fill=0.25, marker="D"),
        Style("checkpoint", SKY, width=1, fill=0.3, marker="P"),
        Style("switch", ORANGE, width=1, fill=0.3, marker="h"),
        Style("pickup", YELLOW, width=1, fill=0.3, marker="o", size=10),
        Style("goal", GREEN, width=1.5, fill=0.2, marker="*", size=22),
        Style("spawn", BLUE, width=1, fill=0.3, marker="v", size=14),
    )
}

ENVELOPE = Style("where the player can get", SKY, width=1, fill=0.3)
REACHABLE = Style("reachable ledge", BLUE, width=3.5, halo=True)
UNREACHABLE = Style("unreachable ledge", RED, width=3, dashes=(3, 3), halo=True)
TRAP = Style("ledge that traps", PURPLE, width=4, dashes=(10, 3, 3, 3), halo=True)
ROUTE = Style("route", INK, width=2, halo=True)
RULE = Style("", "#dde2e9", width=1)  # of a chart's grid
MISS = Style("shortfall", RED, width=2.5, halo=True)


def role_style(role: str, lethal: bool = True) -> Style:
    if role == "hazard":
        return ROLES["hazard (kills)" if lethal else "hazard (hurts)"]
    return ROLES[role]
