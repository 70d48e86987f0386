"""Why a target cannot be reached."""

from collections.abc import Collection

from reach.analysis.survey import Survey
from reach.results import Miss


def explain_misses(survey: Survey, targets: Collection[int]) -> dict[int, Miss]:
    return {}
