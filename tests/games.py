"""Where the maps of real games are. Their licences keep them out of the repository."""

from pathlib import Path

import pytest

REPOSITORY = Path(__file__).absolute().parents[1]


def find_games(repository):
    """`shared/games` beside the checkout, beside a folder above it, or beside a link to it."""
    places = [
        each / "shared/games" for each in (*repository.parents, *repository.resolve().parents)
    ]
    return next((place for place in places if place.is_dir()), places[0])


GAMES = find_games(REPOSITORY)
needs_games = pytest.mark.skipif(not GAMES.is_dir(), reason=f"there are no games in {GAMES}")
