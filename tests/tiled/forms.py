"""A random level, and a writer for every form in which Tiled can save it."""

import base64
import gzip
import json
import struct
import zlib
from dataclasses import dataclass
from xml.etree.ElementTree import Element, SubElement, tostring

import zstandard

WIDTH, HEIGHT, CHUNK = 12, 8, 4
PACKERS = {
    "base64": bytes,
    "gzip": gzip.compress,
    "zlib": zlib.compress,
    "zstd": zstandard.compress,
}
SUFFIXES = {"xml": ("tmx", "tsx", "tx"), "json": ("tmj", "tsj", "tj"), "old json": ("json",) * 3}
TYPES = {bool: "bool", int: "int", float: "float", str: "string"}


@dataclass(frozen=True)
class Form:
    syntax: str
    encoding: str
    infinite: bool
    tileset: str | None  # the syntax of its own file, if it has one
    template: str | None
    class_key: str
    windows: bool


def random_level(rng):
    def values():
        pool = {"on": rng.random() < 0.5, "width": rng.randint(-9, 9), "é": 'a <"&', "f": 0.25}
        return dict(rng.sample(sorted(pool.items()), rng.randint(0, 4)))

    def thing(number):
        made = {"id": number, "name": f"n{number}", "class": rng.choice(["", "coin"])}
        made |= {"x": rng.randint(-80, 800) / 4, "y": rng.randint(-80, 500) / 4}
        made |= {"rotation": rng.choice([0, 90, -33.5]), "properties": values()}
        shape = rng.choice(["gid", "polygon", "polyline", "point", "ellipse", "capsule", "box"])
        if shape in ("polygon", "polyline"):
            return made | {shape: [(rng.randint(-20, 20), rng.randint(-20, 20)) for _ in range(5)]}
        made |= {"width": rng.randint(1, 40), "height": rng.randint(1, 40)}
        if shape == "gid":
            return made | {"gid": rng.randint(1, 4) | rng.randrange(4) << 30}
        return made if shape == "box" else made | {shape: True}

    def collider():
        return {key: value for key, value in thing(1).items() if key != "gid"}

    return {
        "tiles": [
            {"id": n, "class": rng.choice(["", "solid"]), "properties": values()}
            | {"shapes": [collider() for _ in range(rng.randint(0, 2))]}
            for n in range(4)
        ],
        "cells": [
            [rng.choice([0, rng.randint(1, 4) | rng.randrange(8) << 29]) for _ in range(WIDTH)]
            for _ in range(HEIGHT)
        ],
        "objects": [thing(number) for number in range(1, 9)],
        "offset": {"offsetx": rng.randint(-20, 20) / 2, "offsety": rng.randint(-20, 20)},
    }


def save(level, form):
    """The name of the map, and every file by name."""
    files = {}

    def write(stem, kind, content, syntax):
        name = f"{stem}.{SUFFIXES[syntax][('map', 'tileset', 'template').index(kind)]}"
        if syntax == "xml":
            text = tostring(_xml(kind, content, form), "unicode")
        else:
            text = json.dumps(_json(content, form, syntax == "old json") | {"type": kind}, indent=1)
        files[name] = "\ufeff" + text.replace("\n", "\r\n") if form.windows else text
        return name

    tileset = {"name": "s", "tilewidth": 16, "tileheight": 24, "tiles": level["tiles"]}
    tileset |= {"image": "absent.png", "tileoffset": {"x": 1, "y": -2}}
    in_file = {"source": write("tuiles 水", "tileset", tileset, form.tileset or "xml")}

    def instance(thing):
        own = {key: thing[key] for key in ("id", "x", "y")}
        shared = {key: value for key, value in thing.items() if key not in own}
        template = {"object": shared}
        if "gid" in shared:
            shared["gid"] += 6
            template["tileset"] = in_file | {"firstgid": 7}
        return own | {"template": write(f"t{thing['id']}", "template", template, form.template)}

    size = {"width": WIDTH, "height": HEIGHT}
    rows = level["cells"]
    cells = {"type": "tilelayer", "name": "L", **size}
    if form.infinite:
        cells["chunks"] = [
            {"x": x, "y": y, "width": CHUNK, "height": CHUNK}
            | {"data": [gid for row in rows[y : y + CHUNK] for gid in row[x : x + CHUNK]]}
            for x in range(0, WIDTH, CHUNK)
            for y in range(0, HEIGHT, CHUNK)
        ]
    else:
        cells["data"] = [gid for row in rows for gid in row]
    things = [instance(each) if form.template else each for each in level["objects"]]
    layers = [cells, {"type": "objectgroup", "name": "O", "objects": things}]
    content = size | {"tilewidth": 16, "tileheight": 16, "infinite": form.infinite}
    content["tilesets"] = [(in_file if form.tileset else tileset) | {"firstgid": 1}]
    content["layers"] = [{"type": "group", "name": "G", **level["offset"], "layers": layers}]
    return write("level", "map", content, form.syntax), files


def _packed(gids, form):
    return base64.b64encode(PACKERS[form.encoding](struct.pack(f"<{len(gids)}I", *gids))).decode()


def _encoding(form):
    if form.encoding not in PACKERS:
        return {"encoding": "csv"} if form.encoding == "csv" else {}
    return {"encoding": "base64", "compression": form.encoding.replace("base64", "")}


def _json(content, form, old):
    out = _encoding(form) if content.get("type") == "tilelayer" else {}
    for key, value in content.items():
        if key == "class":
            out[form.class_key] = value
        elif key == "properties" and old:
            out |= {key: value, "propertytypes": {k: TYPES[type(v)] for k, v in value.items()}}
        elif key == "properties":
            out[key] = [{"name": k, "type": TYPES[type(v)], "value": v} for k, v in value.items()]
        elif key == "data":
            out[key] = _packed(value, form) if form.encoding in PACKERS else value
        elif key in ("polygon", "polyline"):
            out[key] = [{"x": x, "y": y} for x, y in value]
        elif key == "shapes":
            out["objectgroup"] = {"objects": [_json(each, form, old) for each in value]}
        elif key == "image":
            out |= {key: value, "imagewidth": 64, "imageheight": 24}
        elif key == "tiles" and old:
            tiles = {str(each["id"]): _json(each, form, old) for each in value}
            for table in ("properties", "propertytypes"):
                out[f"tile{table}"] = {n: tile.pop(table) for n, tile in tiles.items()}
            out[key] = tiles
        elif isinstance(value, list):
            out[key] = [_json(each, form, old) for each in value]
        else:
            out[key] = _json(value, form, old) if isinstance(value, dict) else value
    return out


def _xml(tag, content, form):
    element = Element(tag)
    for key, value in content.items():
        if key == "properties":
            holder = SubElement(element, key)
            for name, each in value.items():
                text = each if isinstance(each, str) else json.dumps(each)
                SubElement(holder, "property", name=name, type=TYPES[type(each)], value=text)
        elif key == "data":
            data = element if tag == "chunk" else SubElement(element, key, _encoding(form))
            if form.encoding == "tiles":
                data.extend(Element("tile", {"gid": str(gid)} if gid else {}) for gid in value)
            else:
                csv = form.encoding == "csv"
                data.text = ",\n".join(map(str, value)) if csv else f"\n {_packed(value, form)}\n"
        elif key == "chunks":
            data = SubElement(element, "data", _encoding(form))
            data.extend([_xml("chunk", each, form) for each in value])
        elif key in ("polygon", "polyline"):
            SubElement(element, key, points=" ".join(f"{x},{y}" for x, y in value))
        elif key in ("point", "ellipse", "capsule"):
            SubElement(element, key)
        elif key == "shapes":
            element.append(_xml("objectgroup", {"objects": value}, form))
        elif key == "image":
            SubElement(element, key, source=value, width="64", height="24")
        elif key == "layers":
            element.extend([_xml(each["type"].replace("tile", ""), each, form) for each in value])
        elif isinstance(value, list):
            element.extend([_xml(key.removesuffix("s"), each, form) for each in value])
        elif isinstance(value, dict):
            element.append(_xml(key, value, form))
        elif key != "type":
            text = str(int(value) if isinstance(value, bool) else value)
            element.set(form.class_key if key == "class" else key, text)
    return element
