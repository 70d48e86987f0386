"""Custom properties, by Tiled's rules for a project's classes and enums."""

import os
from pathlib import Path
from typing import Literal

from reach.errors import InputError
from reach.text import plain
from reach.tiled.documents import Documents
from reach.tiled.model import Choice, NoObject, NumberChoice, TextChoice
from reach.tiled.node import MAX_NESTING, Budget, Node, quoted
from reach.tiled.tmx import parse_value

Values = dict[str, object]
Use = Literal["property", "map", "layer", "object", "tile"]  # as in a class's "Use as"


class Classes:
    """Reads properties in the light of a project's custom types, if there is a project."""

    def __init__(self, project: Path | None, documents: Documents, budget: Budget):
        self.notes: dict[str, None] = {}  # in order, and each once
        self._project, self._budget = project, budget
        self._types: dict[tuple[str, str], Node] = {}  # by name and use
        self._values: dict[Node, Values] = {}  # a cache, for each class and <properties>
        self._resolving: list[Node] = []
        if project:
            self._read_project(project, documents)

    def properties(self, cls: str, use: Use, *nodes: Node) -> Values:
        """The class's defaults, overridden by each node in turn. Members also get dotted names."""
        try:
            values = dict(self._defaults(cls, use))
            for holder in (holder for node in nodes for holder in node.all("properties")):
                if holder not in self._values:
                    self._values[holder] = self._own(holder)
                values |= self._values[holder]
        except RecursionError:  # the depths of classes and of their members multiply
            raise nodes[-1].error("its classes and their members are nested too deeply") from None
        return self._with_dotted_names(values, nodes[-1]) if values else values

    def _read_project(self, path: Path, documents: Documents) -> None:
        project = documents.tree(Path(os.path.normpath(path)), "project")
        for node in project.all("propertytype"):
            for use in _names(node, "useAs") if node.get("type") == "class" else ["property"]:
                self._types.setdefault((node.get("name"), use), node)
        if not project.get("objectTypesFile"):
            return
        # Before Tiled 1.9, the classes of objects and tiles stand in a file of their own.
        try:
            old = documents.tree(project.path("objectTypesFile"), "objecttypes", project)
        except InputError as error:
            self.notes[f"{plain(str(error))}; like Tiled, reach goes on without them"] = None
            return
        for node in old.all("objecttype"):
            self._types |= {(node.get("name"), use): node for use in ("object", "tile")}

    def _own(self, node: Node) -> Values:
        return {entry.get("name"): self._completed(entry) for entry in _entries(node)}

    def _completed(self, entry: Node) -> object:
        value = self._stated(entry)
        if isinstance(value, dict):
            return self._overlaid(self._defaults(entry.get("propertytype"), "property"), value)
        return value

    def _stated(self, entry: Node) -> object:
        self._budget.spend("property values", 1, entry)
        kind, custom = entry.get("type").strip().lower(), entry.get("propertytype")
        if custom and kind in ("class", "int") and (custom, "property") not in self._types:
            self._note_unknown(custom)
        if kind == "class":
            return {member.get("name"): self._stated(member) for member in _entries(entry)}
        if kind == "list":
            return [self._completed(item) for item in entry.all("item")]
        value = parse_value(entry, kind, "default" if "default" in entry.attributes else "value")
        if kind == "object" and value == 0:
            return NoObject()
        return self._choice(value, custom) if custom else value

    def _choice(self, value: object, enum: str) -> object:
        node = self._types.get((enum, "property"))
        # With no project to ask, commas in the text are the only sign of flags.
        names, are_flags = (
            (_names(node, "values"), node.flag("valuesAsFlags")) if node else ([], True)
        )
        choice: Choice
        if isinstance(value, str):
            choice = TextChoice(value)
            choice.names = tuple(filter(None, value.split(",") if are_flags else [value]))
        elif isinstance(value, int) and not isinstance(value, bool):
            choice = NumberChoice(value)
            choice.names = tuple(
                name
                for i, name in enumerate(names)
                if (value >> i & 1 if are_flags else value == i)
            )
        else:
            return value
        choice.enum = enum
        return choice

    def _overlaid(self, defaults: Values, stated: Values) -> Values:
        merged = defaults | stated
        for name, value in stated.items():
            default = defaults.get(name)
            if isinstance(value, dict) and isinstance(default, dict):
                merged[name] = self._overlaid(default, value)
            elif isinstance(default, Choice):  # JSON leaves the types of members to their class
                merged[name] = self._choice(value, default.enum)
        return merged

    def _defaults(self, cls: str, use: Use) -> Values:
        if (node := self._types.get((cls, use))) is None:
            return {}
        if node in self._resolving:
            self.notes[f"the class {quoted(cls)} contains itself; that member is left empty"] = None
            return {}
        if node not in self._values:
            if len(self._resolving) >= MAX_NESTING:
                raise node.error(f"classes are nested deeper than the limit of {MAX_NESTING}")
            self._resolving.append(node)
            self._values[node] = self._own(node)
            self._resolving.pop()
        return self._values[node]

    def _note_unknown(self, custom: str) -> None:
        where = plain(self._project.name) if self._project else "any Tiled project that was found"
        advice = "name the right one with the config's project"
        self.notes[f"the custom type {quoted(custom)} is not in {where}; {advice}"] = None

    def _with_dotted_names(self, values: Values, node: Node) -> Values:
        flat: Values = {}
        pending = [("", values)]
        for prefix, members in pending:
            self._budget.spend("property values", len(members), node)
            for name, value in members.items():
                flat.setdefault(prefix + name, value)
                if isinstance(value, dict):
                    pending.append((f"{prefix}{name}.", value))
        return flat


def _names(node: Node, tag: str) -> list[str]:
    return [each.get("name") for each in node.all(tag)]


def _entries(node: Node) -> list[Node]:
    return [entry for holder in (node, *node.all("properties")) for entry in holder.all("property")]
