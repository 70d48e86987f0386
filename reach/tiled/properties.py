"""Custom properties, and the defaults that a project's classes give them."""

import math
import os
from pathlib import Path

from reach.tiled.documents import Documents
from reach.tiled.node import MAX_NESTING, Budget, Node, quoted

Values = dict[str, object]


class Classes:
    """Reads properties in the light of a project's classes, if there is a project."""

    def __init__(self, project: Path | None, documents: Documents, budget: Budget):
        definitions = _definitions(project, documents) if project else []
        self._classes = {each.get("name"): each for each in definitions}
        self._defaults: dict[str, Values] = {}
        self._resolving: list[str] = []
        self._budget = budget

    def properties(self, cls: str, *nodes: Node) -> Values:
        """The class's defaults, then those of each node over the last, with dotted members."""
        try:
            values = dict(self._defaults_of(cls))
            for node in nodes:
                values |= self._own(node)
        except RecursionError:  # the depths of classes and of their members multiply
            raise nodes[-1].error("its classes and their members are nested too deeply") from None
        return self._with_dotted_names(values, nodes[-1])

    def _own(self, node: Node) -> Values:
        return {entry.get("name"): self._completed(entry) for entry in _entries(node)}

    def _completed(self, entry: Node) -> object:
        value = self._stated(entry)
        if isinstance(value, dict):
            return _overlaid(self._defaults_of(entry.get("propertytype")), value)
        return value

    def _stated(self, entry: Node) -> object:
        self._budget.spend("property values", 1, entry)
        key = "default" if "default" in entry.attributes else "value"
        match entry.get("type").strip().lower():
            case "class":
                return {member.get("name"): self._stated(member) for member in _entries(entry)}
            case "list":
                return [self._completed(item) for item in entry.all("item")]
            case "bool":
                return entry.flag(key)
            case "int" | "object":
                return entry.integer(key, 0, limit=math.inf)
            case "float":
                return entry.number(key, limit=math.inf)
            case _:
                return entry.attributes.get(key, entry.text)

    def _defaults_of(self, cls: str) -> Values:
        if cls not in self._classes:
            return {}
        if cls not in self._defaults:
            node = self._classes[cls]
            if cls in self._resolving:
                raise node.error(f"the class {quoted(cls)} contains itself")
            if len(self._resolving) >= MAX_NESTING:
                raise node.error(f"classes are nested deeper than the limit of {MAX_NESTING}")
            self._resolving.append(cls)
            self._defaults[cls] = self._own(node)
            self._resolving.pop()
        return self._defaults[cls]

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


def _definitions(path: Path, documents: Documents) -> list[Node]:
    project = documents.tree(Path(os.path.normpath(path)), "project")
    classes = [each for each in project.all("propertytype") if each.get("type") == "class"]
    if not project.get("objectTypesFile"):
        return classes
    # Before Tiled 1.9, the classes of objects and tiles stand in a file of their own.
    types = documents.tree(project.path("objectTypesFile"), "objecttypes", project)
    return types.all("objecttype") + classes


def _entries(node: Node) -> list[Node]:
    return [entry for holder in (node, *node.all("properties")) for entry in holder.all("property")]


def _overlaid(defaults: Values, stated: Values) -> Values:
    merged = defaults | stated
    for name, value in stated.items():
        if isinstance(value, dict) and isinstance(default := defaults.get(name), dict):
            merged[name] = _overlaid(default, value)
    return merged
