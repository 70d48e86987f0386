"""The one exception that bad input raises."""

from pathlib import Path


class InputError(Exception):
    """A map, config or argument that cannot be used. The message names file, place and cause."""

    def __init__(self, cause: str, file: Path | str | None = None, line: int | None = None):
        super().__init__(cause, file, line)
        self.cause = cause
        self.file = file
        self.line = line

    def __str__(self) -> str:
        if self.file is None:
            return self.cause
        place = f"{self.file}:{self.line}" if self.line else str(self.file)
        return f"{place}: {self.cause}"
