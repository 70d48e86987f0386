"""A map's own art, painted as Tiled draws it, and dimmed to go under marks."""

import io
import math
import warnings
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from reach.draw.strips import Strip
from reach.files import Reader, read_file
from reach.tiled.affine import chain, frame_bounds, translation
from reach.tiled.model import Affine, Art, Bounds, Item, Layer, Map

# Opaque colours and their alpha. Pasted on a premultiplied canvas, they blend as "source over",
# and several times faster than with Image.alpha_composite.
Sprite = tuple[Image.Image, Image.Image]

MAX_IMAGE_PIXELS = 2**26
_MAX_SPRITE_PIXELS = 2**20  # of a larger sprite, only the part on the canvas is made
_MAX_REPEATS = 2**18
WEAKEST, STRONGEST = 0.28, 0.62
# How far below white the average pixel of art may end up, and any channel of a plain background.
ART_DEPTH, BACKGROUND_DEPTH = 40, 40


def paint(
    tiled_map: Map, window: Bounds, scale: float, read: Reader = read_file
) -> NDArray[np.uint8]:
    """The RGBA picture of a window, at `scale` pixels to a map pixel, less any unreadable art."""
    left, top, right, bottom = window
    size = max(round((right - left) * scale), 1), max(round((bottom - top) * scale), 1)
    canvas = Image.new("RGBA", size, tiled_map.background or 0)
    pictures = _Pictures(read)
    by_layer = defaultdict(list)
    for item in (*tiled_map.backdrops, *tiled_map.items):
        if item.visible and item.layer.visible:
            by_layer[item.layer].append(item)
    for layer in tiled_map.layers:
        stamps = [_Stamp(item, window, scale, pictures) for item in by_layer[layer]]
        if stamps := [stamp for stamp in stamps if len(stamp.boxes)]:
            _paint_layer(canvas, layer, stamps, tiled_map.render_order)
    return np.array(Image.frombytes("RGBa", size, canvas.tobytes()).convert("RGBA"))


def dimmed_art(tiled_map: Map, strips: Sequence[Strip]) -> list[Image.Image]:
    """Each strip's art, faded on white until marks stand out, be the game set by day or night."""
    paled = replace(tiled_map, background=tiled_map.background and _pale(tiled_map.background))
    arts = [paint(paled, strip.window, strip.scale) for strip in strips]
    sample = np.concatenate([art[::7, ::7].reshape(-1, 4) for art in arts])
    depth = np.mean((255 - sample[:, :3].mean(axis=1)) * sample[:, 3] / 255)
    strength = np.clip(ART_DEPTH / max(depth, 1), WEAKEST, STRONGEST)
    faded = (np.arange(256) * strength).astype(np.uint8)
    for art in arts:
        art[..., 3] = faded[art[..., 3]]
    return [Image.fromarray(art) for art in arts]


def _pale(colour: str) -> str:
    """
    >>> _pale("#000000"), _pale("#fff0e0")
    ('#d7d7d7', '#fff0e0')
    """
    depths = [255 - channel for channel in bytes.fromhex(colour[1:])]
    share = BACKGROUND_DEPTH / max(*depths, BACKGROUND_DEPTH)
    return "#" + bytes(255 - round(depth * share) for depth in depths).hex()


class _Pictures:
    """The map's images, cropped and tinted on request. Each file is read once."""

    def __init__(self, read: Reader):
        self._read = read
        self._files: dict[Path, Image.Image | None] = {}

    def of(self, art: Art, tint: tuple[float, float, float], opacity: float) -> Image.Image | None:
        if art.image not in self._files:
            self._files[art.image] = self._open(art.image)
        if (picture := self._files[art.image]) is None:
            return None
        if art.crop:
            x, y, width, height = art.crop
            if min(x, y) < 0 or x + width > picture.width or y + height > picture.height:
                return None
            picture = picture.crop((x, y, x + width, y + height))
        if art.colour_key:
            pixels = np.array(picture)
            pixels[(pixels[..., :3] == tuple(bytes.fromhex(art.colour_key))).all(axis=2)] = 0
            picture = Image.fromarray(pixels)
        if min(*tint, opacity) < 1:
            table = np.outer((*tint, opacity), np.arange(256)).round().astype(int)
            picture = picture.point(table.ravel().tolist())
        return picture

    def _open(self, path: Path) -> Image.Image | None:
        try:
            with warnings.catch_warnings(action="ignore"):
                image = Image.open(io.BytesIO(self._read(path)))
                return image.convert("RGBA") if math.prod(image.size) <= MAX_IMAGE_PIXELS else None
        except Exception:  # Pillow's decoders raise many kinds, and art never stops a drawing
            return None


class _Stamp:
    """One item's picture, and the box of canvas pixels that each visible copy fills."""

    def __init__(self, item: Item, window: Bounds, scale: float, pictures: _Pictures):
        self._transform = chain(item.transform, (scale, 0, 0, scale, 0, 0))
        self._size = item.size
        self._bounds = frame_bounds(item.size, self._transform)
        self._sprites: dict[tuple[int, int], Sprite] = {}
        origins = (_repeated(item, window) - window[:2]) * scale
        # Rounding each edge, and not the size, leaves no seam between tiles at any scale.
        boxes = np.floor(np.tile(origins, 2) + self._bounds + 0.5 + 1e-6).astype(np.int64)
        canvas = np.subtract(window[2:], window[:2]) * scale
        starts, ends = boxes[:, :2], boxes[:, 2:]
        seen = ((ends > 0) & (starts < canvas) & (ends > starts)).all(axis=1)
        opacity = item.layer.opacity * item.opacity
        picture = item.art and seen.any() and pictures.of(item.art, item.layer.tint, opacity)
        if picture:
            self._picture = picture
        else:
            seen = np.zeros(len(boxes), bool)
        self.origins, self.boxes = origins[seen], boxes[seen]

    def paste(self, canvas: Image.Image, left: int, top: int, right: int, bottom: int) -> None:
        size = right - left, bottom - top
        if size in self._sprites:
            colours, alpha = self._sprites[size]
        elif size[0] * size[1] <= _MAX_SPRITE_PIXELS:
            colours, alpha = self._sprites[size] = self._sprite(size, (0, 0, *size))
        else:
            x, y = max(left, 0), max(top, 0)
            right, bottom = min(right, canvas.width), min(bottom, canvas.height)
            if right <= x or bottom <= y:
                return
            colours, alpha = self._sprite(size, (x - left, y - top, right - left, bottom - top))
            left, top = x, y
        canvas.paste(colours, (left, top, right, bottom), alpha)

    def _sprite(self, size: tuple[int, int], part: tuple[int, int, int, int]) -> Sprite:
        """A part of the picture, as transformed to fill a box of this size."""
        left, top, right, bottom = self._bounds
        to_part = chain(
            self._transform,
            translation(-left, -top),
            (size[0] / (right - left), 0, 0, size[1] / (bottom - top), -part[0], -part[1]),
        )
        # A transform only samples, so shrink by averaging first, to the size that is shown.
        a, b, d, e, _, _ = to_part
        picture = self._picture
        shown = self._size[0] * math.hypot(a, d), self._size[1] * math.hypot(b, e)
        width, height = (max(round(min(pair)), 1) for pair in zip(shown, picture.size, strict=True))
        picture = picture.resize((width, height), Image.Resampling.BOX)
        to_frame = (self._size[0] / width, 0, 0, self._size[1] / height, 0, 0)
        sprite = picture.transform(
            (part[2] - part[0], part[3] - part[1]),
            Image.Transform.AFFINE,
            _inverse(chain(to_frame, to_part)),
        )
        alpha = sprite.getchannel("A")
        sprite.putalpha(255)
        return sprite, alpha


def _paint_layer(canvas: Image.Image, layer: Layer, stamps: list[_Stamp], order: str) -> None:
    owners = np.repeat(np.arange(len(stamps)), [len(stamp.boxes) for stamp in stamps])
    copies = np.column_stack((owners, np.concatenate([stamp.boxes for stamp in stamps])))
    if layer.kind == "tiles":
        # Oversized tiles overlap cell by cell, whichever item they belong to.
        signs = -1 if "left" in order else 1, -1 if "up" in order else 1
        origins = np.concatenate([stamp.origins for stamp in stamps]) * signs
        copies = copies[np.lexsort(origins.T)]
    for batch in np.array_split(copies, len(copies) // 10_000 + 1):
        for owner, left, top, right, bottom in batch.tolist():
            stamps[owner].paste(canvas, left, top, right, bottom)


def _repeated(item: Item, window: Bounds) -> NDArray[np.float64]:
    """An item's offsets, or those that fill the window with a repeating image layer."""
    if item.layer.kind != "image":
        return item.offsets
    steps = []
    for axis, repeats in enumerate(item.layer.repeat):
        start, length = item.transform[4 + axis], item.size[axis]
        first, last = (math.floor((edge - start) / length) for edge in window[axis::2])
        steps.append(np.arange(first, last + 1.0) * length if repeats else np.zeros(1))
    if len(steps[0]) * len(steps[1]) > _MAX_REPEATS:
        return item.offsets
    return np.stack(np.meshgrid(*steps), axis=-1).reshape(-1, 2)


def _inverse(transform: Affine) -> tuple[float, ...]:
    """The inverse of a transform, with its terms in the order that Pillow takes."""
    a, b, d, e, x, y = transform
    linear = np.linalg.pinv([[a, b], [d, e]])
    return tuple(np.column_stack((linear, -linear @ (x, y))).ravel().tolist())
