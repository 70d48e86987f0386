"""Finds each label a place near its point where it covers no other label."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import ImageDraw

from reach.draw.lettering import Font
from reach.draw.strips import Box
from reach.draw.style import PAPER

FONT = Font(13, bold=True)
HEIGHT, PADDING, GAP, MOST_WIDTH = 22, 7, 3, 420
MOST_LABELS = 60
_DISTANCES = np.array([14, 26, 42, 64, 92, 130, 180])
_DIRECTIONS = np.array([(0, -1), (1, -1), (-1, -1), (1, 0), (-1, 0), (0, 1), (1, 1), (-1, 1)])
_COVERING_COST = 12  # of hiding one busy point, in pixels of distance


@dataclass(frozen=True)
class Label:
    text: str
    colour: str
    point: tuple[float, float]
    room: Box  # the box that the label must stay within


def place_labels(labels: Sequence[Label], busy: NDArray[np.float64]) -> list[tuple[Label, Box]]:
    """Give each label a box. Earlier ones choose first; one with no free place is left out."""
    placed: list[tuple[Label, Box]] = []
    for label in labels[:MOST_LABELS]:
        boxes = _candidates(label)
        for _, other in placed:
            apart = (boxes[:, :2] >= np.add(other[2:], GAP)) | (boxes[:, 2:] + GAP <= other[:2])
            boxes = boxes[apart.any(axis=1)]
        if len(boxes):
            left, top, right, bottom = boxes[_costs(label, boxes, busy).argmin()].tolist()
            placed.append((label, (left, top, right, bottom)))
    return placed


def draw_labels(draw: ImageDraw.ImageDraw, placed: Sequence[tuple[Label, Box]]) -> None:
    for label, box in placed:
        nearest = np.clip(label.point, box[:2], box[2:]).tolist()
        draw.line([*label.point, *nearest], label.colour)
    for label, box in placed:
        draw.rounded_rectangle(box, 4, PAPER, label.colour)
        FONT.write(draw, (box[0] + PADDING, box[1] + HEIGHT / 2), _text(label), label.colour)


def _text(label: Label) -> str:
    return FONT.fitted(label.text, min(MOST_WIDTH, label.room[2] - label.room[0] - 2 * PADDING))


def _candidates(label: Label) -> NDArray[np.int64]:
    size = np.array([FONT.width(_text(label)) + 2 * PADDING, HEIGHT])
    centres = label.point + _DIRECTIONS * (_DISTANCES[:, None, None] + size / 2)
    corners = np.clip(centres.reshape(-1, 2) - size / 2, label.room[:2], label.room[2:] - size)
    return np.hstack((corners, corners + size)).astype(np.int64)


def _costs(
    label: Label, boxes: NDArray[np.int64], busy: NDArray[np.float64]
) -> NDArray[np.float64]:
    low, high = boxes[:, :2] - 6, boxes[:, 2:] + 6
    near = busy[((busy >= low.min(axis=0)) & (busy <= high.max(axis=0))).all(axis=1)]
    covered = ((near >= low[:, None]) & (near <= high[:, None])).all(axis=2).sum(axis=1)
    distances = np.hypot(*(np.clip(label.point, low, high) - label.point).T)
    costs: NDArray[np.float64] = distances + _COVERING_COST * covered + 1000 * (distances == 0)
    return costs
