"""Reachability analyzer for 2D platformer levels made in Tiled. `__all__` is the public API."""

from reach.version import __version__

TYPE_CHECKING = False  # as typing's, without its import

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
    from reach.errors import InputError
    from reach.results import Finding, Jump, Ledge, LevelResult, Miss, Target
    from reach.run.api import Report, check
else:

    def __getattr__(name):
        """Loads the rest on first use, as the command cannot yet catch Ctrl-C in this file."""
        from importlib import import_module

        if name not in __all__:
            raise AttributeError(f"module 'reach' has no attribute {name!r}")
        homes = {"InputError": "errors", "Report": "run.api", "check": "run.api"}
        return getattr(import_module(f"reach.{homes.get(name, 'results')}"), name)

    def __dir__():
        return __all__
