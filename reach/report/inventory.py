"""What a map holds and the role that each part gets, for `reach inspect`."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from reach.config.entries import describe, spell_tiles
from reach.config.roles import Match, Place
from reach.config.toml import spell
from reach.level.roles import Assigned, assign_by, refuse_gaps
from reach.level.usage import slips
from reach.text import log_line, number, plain
from reach.tiled.model import Choice, Item, Layer, Map

Record = dict[str, Any]

SCENERY = "scenery"
MOST_VALUES = 6  # of one property, in the text


def inventory(
    tiled_map: Map, matches: Sequence[Match] = (), places: Sequence[Place] = ()
) -> Record:
    """The inventory as JSON. Counts are of cells and objects; property values are as in TOML."""
    refuse_gaps(tiled_map, matches)
    assigned = assign_by(tiled_map, matches)
    by_layer = _grouped(assigned, lambda item: [item.layer])
    by_tileset = _grouped(assigned, lambda item: [item.tileset])
    by_class = _grouped(assigned, lambda item: filter(None, [item.cls]))
    by_name = _grouped(assigned, lambda item: filter(None, [item.name]))
    by_value = _grouped(assigned, _property_values)
    by_collider = _grouped(assigned, _collider_selectors)
    winners = {each.match for each in assigned}
    return {
        "version": 1,
        "path": tiled_map.path.as_posix(),
        "bounds": [float(side) for side in tiled_map.bounds],
        "tile_size": list(tiled_map.tile_size),
        **_tally(assigned),
        "layers": [_layer(layer) | _tally(by_layer[layer]) for layer in tiled_map.layers],
        "classes": [{"name": name} | _tally(by_class[name]) for name in sorted(by_class)],
        "names": [{"name": name} | _tally(by_name[name]) for name in sorted(by_name)],
        "tilesets": [
            {"name": name, "tiles": _tiles(by_tileset[name])} | _tally(by_tileset[name])
            for name in dict.fromkeys(tiled_map.tilesets)
        ],
        "properties": [
            {"name": name, "value": value} | _tally(by_value[name, value])
            for name, value in sorted(by_value)
        ],
        "colliders": [{"selector": s} | _tally(by_collider[s]) for s in sorted(by_collider)],
        "places": [{"role": place.role, "where": _where(place)} for place in places],
        "unused": [{"role": m.role, "rule": describe(m)} for m in matches if m not in winners],
        "notes": [*tiled_map.notes, *(slip.text for slip in slips(tiled_map, matches))],
    }


def inventory_text(
    tiled_map: Map, matches: Sequence[Match] = (), places: Sequence[Place] = ()
) -> str:
    found = inventory(tiled_map, matches, places)
    left, top, right, bottom = found["bounds"]
    width, height = found["tile_size"]
    size = f"{number((right - left) / width)}×{number((bottom - top) / height)}"
    sections = {
        "Layers": [row for layer in found["layers"] for row in _layer_rows(layer)],
        "Classes": [_row(spell(entry["name"]), entry) for entry in found["classes"]],
        "Object names": [_row(spell(entry["name"]), entry) for entry in found["names"]],
        "Tilesets": [_tileset_row(entry) for entry in found["tilesets"]],
        "Properties": list(_property_rows(found["properties"])),
        "Collision shapes": [_row(plain(each["selector"]), each) for each in found["colliders"]],
        "Placed by the config": [(p["role"], "", p["where"]) for p in found["places"]],
        "Matches that take nothing here": [(m["role"], "", m["rule"]) for m in found["unused"]],
    }
    lines = [f"{plain(found['path'])}: {size} tiles of {width}×{height} px", _summary(found)]
    for title, rows in sections.items():
        if rows:
            lines += ["", title, *_aligned(rows)]
    if found["notes"]:
        lines += ["", "Notes", *(f"  {note}" for note in found["notes"])]
    return "\n".join(map(log_line, lines))


def _grouped(
    assigned: Iterable[Assigned], keys: Callable[[Item], Iterable[Any]]
) -> dict[Any, list[Assigned]]:
    groups = defaultdict(list)
    for each in assigned:
        for key in keys(each.item):
            groups[key].append(each)
    return groups


def _tally(assigned: Iterable[Assigned]) -> Record:
    """Counts in total and by role. Scenery that no rule took has null for its role and rule."""
    counts: Counter[tuple[str | None, str | None]] = Counter()
    copies = {}  # the parts of one tile share its offsets, and it counts once in the total
    for each in assigned:
        copies[id(each.item.offsets)] = len(each.item.offsets)
        counts[(each.role, each.rule) if each.match else (None, None)] += len(each.item.offsets)
    roles = [{"role": role, "rule": rule, "count": n} for (role, rule), n in counts.most_common()]
    return {"count": sum(copies.values()), "roles": roles}


def _property_values(item: Item) -> set[tuple[str, str]]:
    """An item's (property, value) pairs. An enum adds its names, as a selector takes either."""
    return {
        (name, spell(each))
        for name, value in item.properties.items()
        for each in (value, *(value.names if isinstance(value, Choice) else ()))
    }


def _collider_selectors(item: Item) -> set[str]:
    labels = {label for collider in item.colliders for label in collider.labels}
    values = [{key: value} for each in item.colliders for key, value in each.properties.items()]
    return {f"collider = {spell(label)}" for label in labels} | {
        f"collider_property = {spell(value)}" for value in values
    }


def _layer(layer: Layer) -> Record:
    return {
        "name": layer.name,
        "groups": list(layer.groups),
        "kind": layer.kind,
        "class": layer.cls,
        "visible": layer.visible,
        "properties": {name: spell(value) for name, value in layer.properties.items()},
    }


def _tiles(assigned: Iterable[Assigned]) -> list[int | str]:
    return spell_tiles(each.item.tile_id for each in assigned if each.item.tile_id is not None)


def _where(place: Place) -> str:
    given = {"at": place.at, "box": place.box, "edge": place.edge}
    return next(f"{key} = {spell(value)}" for key, value in given.items() if value)


Row = tuple[str, str, str]


def _summary(entry: Record) -> str:
    counts: Counter[str] = Counter()
    for share in entry["roles"]:
        counts[share["role"] or SCENERY] += share["count"]
    return ", ".join(f"{amount} {role}" for role, amount in counts.most_common()) or "unused"


def _row(label: str, entry: Record) -> Row:
    return label, str(entry["count"]), _summary(entry)


def _tileset_row(entry: Record) -> Row:
    label, amount, summary = _row(spell(entry["name"]), entry)
    return label, amount, f"{summary}; tiles {spell(entry['tiles'])}" if entry["tiles"] else summary


def _layer_rows(layer: Record) -> Iterator[Row]:
    notes = [layer["kind"]]
    notes += [] if layer["visible"] else ["hidden"]
    notes += [f"class {spell(layer['class'])}"] if layer["class"] else []
    notes += [f"{plain(name)} = {value}" for name, value in layer["properties"].items()]
    path = " / ".join(map(spell, [*layer["groups"], layer["name"]]))
    yield path, str(layer["count"]), ", ".join(notes)
    for share in layer["roles"]:
        yield f"    {share['role'] or SCENERY}", str(share["count"]), share["rule"] or "no rule"


def _property_rows(entries: Sequence[Record]) -> Iterator[Row]:
    totals = Counter(entry["name"] for entry in entries)
    shown: Counter[str] = Counter()
    for entry in entries:
        name = entry["name"]
        shown[name] += 1
        if shown[name] <= MOST_VALUES:
            yield _row(f"{plain(name)} = {entry['value']}", entry)
        elif shown[name] == totals[name]:
            yield f"{plain(name)} = ...", "", f"{totals[name]} values in all"


def _aligned(rows: Sequence[Row]) -> list[str]:
    label_width = min(max(len(label) for label, _, _ in rows), 40)
    count_width = max(len(amount) for _, amount, _ in rows)
    return [f"  {label:{label_width}}  {n:>{count_width}}  {note}" for label, n, note in rows]
