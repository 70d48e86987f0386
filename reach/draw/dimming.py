"""Fades a map's art until marks stand out on it, whether the game is set by day or by night."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PIL import Image

from reach.draw.art import paint
from reach.draw.strips import Strip
from reach.tiled.model import Map

WEAKEST, STRONGEST = 0.28, 0.62
# How far below white the average pixel of art may end up, and any channel of a plain background.
ART_DEPTH, BACKGROUND_DEPTH = 40, 40


def dimmed_art(tiled_map: Map, strips: Sequence[Strip]) -> list[Image.Image]:
    """Each strip's art, translucent, to lay on white."""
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
