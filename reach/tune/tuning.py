"""One page's numbers: the draft, the open level and the arc to match."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from reach.config.formulas import Formula
from reach.config.mistake import Key, dotted
from reach.config.numeric import NumericKey
from reach.config.schema import Settings
from reach.errors import InputError
from reach.level.model import Flags
from reach.motion.physics import derive_physics
from reach.text import plain
from reach.tune import arcs, export, matching
from reach.tune.draft import Draft
from reach.tune.matching import Aim
from reach.tune.requests import Edit
from reach.tune.saving import ConfigFile
from reach.tune.sliders import Panel, Slider


@dataclass
class Tuning:
    """A page's numbers. A change that the config forbids raises InputError, and changes nothing."""

    file: ConfigFile
    level: Path
    aim: Aim | None = None
    held: Flags = frozenset()  # for the sliders, the arc and play; verdicts take in every flag
    draft: Draft = field(init=False)
    sliders: dict[NumericKey, Slider] = field(default_factory=dict)
    _panel: Panel | None = None
    # What is being dragged, and the draft before that began: rounding must not add up.
    _drag: tuple[object, Draft] | None = None

    def __post_init__(self) -> None:
        self.draft = Draft(self.file.config.holding(self.held))

    @property
    def settings(self) -> Settings:
        return self.draft.settings(self.level)

    def open(self, level: Path) -> None:
        self.level = level
        self._show(self.draft)

    @property
    def edits(self) -> list[Edit]:
        return [Edit(at, value, self.file.entry_at(at)) for at, value in self.draft.edits.items()]

    def restore(self, edits: Sequence[Edit], file: ConfigFile | None = None) -> list[Key]:
        """Lay edits over a file. Returns the places of those that no longer fit it."""
        file = file or self.file
        base = self.draft if file is self.file else Draft(file.config.holding(self.held))
        same = {edit.place: edit.value for edit in edits if edit.entry == file.entry_at(edit.place)}
        draft, dropped = base.salvaged(same)
        self._show(draft)
        self.file = file
        return [edit.place for edit in edits if edit.place in dropped or edit.place not in same]

    def hold(self, flags: Flags) -> None:
        self._show(Draft(self.file.config.holding(flags), self.draft.edits))
        self.held = flags

    def move(self, name: str, value: float) -> NumericKey:
        key = next((key for key, slider in self.sliders.items() if slider.key == name), None)
        if key is None:
            raise InputError(f"this level has no slider for {plain(name)}")
        self._continue(key, lambda draft: draft.moved(key, value, self.level))
        return key

    def drag(self, handle: arcs.Handle, to: tuple[float, float]) -> None:
        self._continue(handle, lambda draft: arcs.dragged(draft, self.level, handle, to))

    def take(self, draft: Draft) -> None:
        draft.settings(self.level)
        self._show(draft)

    def _show(self, draft: Draft) -> None:
        """Adopt a draft and its sliders. If this level has no settings, its verdict says so."""
        self.draft, self._drag, self.sliders, panel = draft, None, {}, self._panel
        with suppress(InputError):
            if not (panel and panel.saved is draft.saved and panel.level == self.level):
                panel = self._panel = Panel(draft.saved, self.level)
            self.sliders = panel.sliders(draft)

    def described(self) -> dict[str, object]:
        """All that the page shows of the numbers."""
        saved = self.draft.blank
        edits = [
            {
                "place": place,
                "value": value,
                "entry": self.file.entry_at(place),
                "name": dotted(place),
                "before": str(old) if isinstance(old := saved.written(place), Formula) else old,
            }
            for place, value in self.draft.edits.items()
        ]
        about = {"digest": self.file.digest, "edits": edits, "sliders": [*self.sliders.values()]}
        try:
            return about | {"jump": self._jump()}
        except InputError:
            return about | {"jump": None}

    def _jump(self) -> dict[str, object]:
        settings = self.settings
        physics = derive_physics(settings)
        ghosts, match = {"symmetric": arcs.symmetric(settings)}, None
        with suppress(InputError):  # a profile may have gone, or not suit this level
            ghosts["saved"] = self.draft.blank.settings(self.level)
            match = self.aim and matching.match(self.aim, self.draft, self.level)
        now = arcs.drawn(*arcs.curves(settings))
        return {
            "now": now,
            "ghosts": {name: arcs.drawn(*arcs.curves(each)) for name, each in ghosts.items()},
            "match": match,
            "body": (settings.body.width, settings.body.height),
            "derived": export.derived(physics, now.apex[1]),
            "exports": {
                "godot": export.godot_exports(physics),
                "physics": export.gravity_and_velocity(physics),
            },
        }

    def _continue(self, what: object, change: Callable[[Draft], Draft]) -> None:
        before = self._drag[1] if self._drag and self._drag[0] == what else self.draft
        self.take(change(before))
        self._drag = what, before
