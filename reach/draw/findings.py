"""How targets and findings look, in an overlay and in the picture of a change."""

from dataclasses import replace

from reach.draw import style
from reach.draw.style import ROLES, Style
from reach.results import Finding, Miss

CROSS = Style("", style.RED, marker="X", size=13)
TARGETS = {
    ("goal", True): ROLES["goal"].named("goal reached"),
    ("goal", False): replace(CROSS, legend="goal not reached", size=20),
    ("pickup", True): ROLES["pickup"].named("pickup reached"),
    ("pickup", False): replace(CROSS, legend="pickup not reached", size=11),
    ("forbidden", True): Style("forbidden area reached", style.RED, marker="s", size=13),
}
# What a finding's label says, for the rules that no other label covers.
CALLOUTS = {
    "spawn-blocked": "spawn blocked",
    "forbidden-reachable": "forbidden, but reachable",
    "softlock": "softlock",
    "dead-end": "dead end",
    "damage-required": "only by taking damage",
    "tight-jump": "tight jump",
}


def severity_colour(finding: Finding) -> str:
    return style.RED if finding.severity == "error" else style.BROWN


def shortfall(miss: Miss) -> str:
    """Its text without the take-off, which the picture shows."""
    return miss.text.partition(" from ")[0].removesuffix(",")
