"""Reachability analyzer for 2D platformer levels made in Tiled. `__all__` is the public API."""

from importlib import import_module
from typing import TYPE_CHECKING

from reach.errors import InputError
from reach.version import __version__

__all__ = [
    "Finding",
    "InputError",
    "Jump",
    "Ledge",
    "LevelResult",
    "Miss",
    "Report",
    "Target",
    "__version__",
    "check",
]

if TYPE_CHECKING:
    from reach.results import Finding, Jump, Ledge, LevelResult, Miss, Target
    from reach.run.api import Report, check
else:

    def __getattr__(name):
        """Loads the rest on first use, as the command's start-up passes through this file."""
        if name not in __all__:
            raise AttributeError(f"module 'reach' has no attribute {name!r}")
        home = "reach.run.api" if name in ("Report", "check") else "reach.results"
        return getattr(import_module(home), name)

    def __dir__():
        return __all__
