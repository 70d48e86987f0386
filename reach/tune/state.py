"""All that the verdicts of a tuning session depend on."""

from dataclasses import dataclass
from functools import cached_property

from reach.config.numeric import NumericKey
from reach.errors import InputError
from reach.tune.cases import Case
from reach.tune.draft import Draft
from reach.tune.project import Source
from reach.tune.saving import ConfigFile
from reach.tune.sliders import Slider

THE_GAME = "the game"


@dataclass(frozen=True, eq=False)
class State:
    """A snapshot of a session. Verdicts carry its revision, so the page can tell stale ones."""

    revision: int
    file: ConfigFile
    draft: Draft
    sources: dict[str, Source]
    level: str
    sliders: dict[NumericKey, Slider]
    use_cache: bool = False

    @property
    def essence(self) -> object:
        return self.revision, self.level, self.sliders

    @cached_property
    def rooms(self) -> dict[str, Source]:
        """The levels that are judged together, as one game."""
        config = self.file.config
        return {name: each for name, each in self.sources.items() if config.has_room(each.path)}

    def case(self, level: str, draft: Draft | None = None) -> Case:
        """What a worker needs to judge a level. `THE_GAME` as the level stands for all rooms."""
        together = self._judged_with(level)
        paths = tuple(source.path for source in together)
        path = paths[0] if level == THE_GAME else self.sources[level].path
        version = self.file.digest, [source.version for source in together]
        config = Draft(self.file.config, (draft or self.draft).edits).config  # with no flag held
        rooms = paths if level == THE_GAME or level in self.rooms else ()
        return Case(path, rooms, version, self.file.config, config, self.use_cache)

    def key(self, level: str) -> object:
        """A key for a level's verdict: states with equal keys give it the same verdict."""
        case = self.case(level)
        if case.rooms or case.config.flags:
            return case.version, self.draft.edits
        try:
            return case.version, case.config.settings(case.path)
        except InputError as error:
            return case.version, str(error)

    async def note_files(self, level: str) -> None:
        for source in self._judged_with(level):
            await source.note_files(self.file.config)

    def _judged_with(self, level: str) -> list[Source]:
        is_room = level == THE_GAME or level in self.rooms
        return list(self.rooms.values()) if is_room else [self.sources[level]]
