"""The picture of a game: its rooms, coloured by when they open, with doors, locks and keys."""

from collections.abc import Iterator
from io import BytesIO

import numpy as np
import shapely
from matplotlib.path import Path
from PIL import Image, ImageColor, ImageDraw

from reach.draw import style
from reach.draw.frame import TEXT, TITLE
from reach.draw.game_layout import Frame, lay_out
from reach.draw.lettering import Font
from reach.draw.marks import CROSS, centre, condition
from reach.draw.pen import Pen
from reach.draw.style import INK, PAPER, RED, ROLES, SLATE, Style
from reach.files.signature import sign
from reach.game.rooms.model import Room, Spot
from reach.game.verdict import Verdict
from reach.level.model import Bounds, Point, Thing
from reach.report.summary import game_line
from reach.text import count

MARGIN, TOP, ROW, LEAST_WIDTH = 32, 96, 26, 900
# Room colours, from those that open first to last. A room's number gives the same order.
TINTS = ("#cfe8f7", "#c9ecd9", "#f9f0b5", "#fbd9a8", "#ecc9e0", "#d5c8ee", "#c2cfdd")
SHUT = Style("never entered", RED, width=1.5, fill=0.06, hatch="//")
DOOR = Style("door", style.BLUE, width=1.6, halo=True)
LOCKED = Style("door with a condition", style.PURPLE, width=1.6, dashes=(5, 3), halo=True)
LOCK = Style("lock", style.PURPLE, marker="s", size=9)
KEY = ROLES["pickup"].named("flag")
MARKS = {
    "start": ROLES["spawn"].named("start"),
    "goal": ROLES["goal"],
    "checkpoint": ROLES["checkpoint"],
}
FAULTS = {
    "softlock": Style("softlock", RED, marker="8", size=13),
    "link-broken": CROSS.named("broken door"),
    "forbidden-reachable": Style("sequence break", RED, marker="^", size=13),
}
NAME, SMALL = Font(12, bold=True), Font(11)


def game_picture(verdict: Verdict) -> tuple[bytes, dict[str, Bounds]]:
    """A signed PNG, and where each level is in it."""
    picture = _Picture(verdict)
    boxes = {room.path: picture.frames[room].box for room in verdict.results}
    return picture.png(), boxes


class _Picture:
    def __init__(self, verdict: Verdict) -> None:
        self._verdict, self._game = verdict, verdict.game
        self.frames = lay_out(verdict.game, (MARGIN, TOP))
        right, self._bottom = np.max([frame.box[2:] for frame in self.frames.values()], axis=0)
        self._width = max(LEAST_WIDTH, round(right) + MARGIN)
        rows = len(verdict.summary.order) + 5
        self._pen = Pen(self._width, round(self._bottom) + ROW * rows)
        self._labels: list[tuple[Point, str, str]] = []
        self._legend: dict[Style, None] = {}

    def png(self) -> bytes:
        self._draw_rooms()
        for room in self._game.rooms:
            self._draw_doors(room)
        for room in self._game.rooms:
            self._draw_things(room)
        self._mark(self._game.start.room, self._game.start.point, MARKS["start"])
        texts = list(self._draw_legend())
        image = self._pen.image().crop((0, 0, self._width, round(texts[-1][0][1]) + ROW))
        draw, summary = ImageDraw.Draw(image), self._verdict.summary
        entered = f"{sum(room in self._verdict.opens for room in self._verdict.results)} of "
        entered += f"{count(len(self._verdict.results), 'room')} can be entered"
        title = game_line(summary).partition(";")[0].capitalize()
        TITLE.write(
            draw, (MARGIN, 32), title, INK if summary.finishable or summary.lacks_goal else RED
        )
        for at, text in (((MARGIN, 64), entered), *texts):
            TEXT.write(draw, at, TEXT.fitted(text, self._width - MARGIN - at[0]))
        self._write_labels(draw)
        png = BytesIO()
        image.save(png, "png", compress_level=3)
        return sign(png.getvalue())

    def _draw_rooms(self) -> None:
        for room, frame in self.frames.items():
            opens = self._verdict.opens.get(room)
            self._box(frame.box, SHUT if opens is None else _tint(opens))
        ground = Image.fromarray(self._pen.pixels).convert("RGB")
        draw = ImageDraw.Draw(ground, "RGBA")
        for room, frame in self.frames.items():
            for thing in room.things:
                colour = {"solid": SLATE, "one-way": SLATE, "hazard": RED}.get(thing.role)
                if colour and not room.is_hub:
                    colour = style.PURPLE if thing.when or thing.unless else colour
                    for outline in _outlines(thing, frame):
                        draw.polygon(outline, _mixed(colour, 0.4 if colour == SLATE else 0.8))
        self._pen.pixels[..., :3] = np.asarray(ground)
        for frame in self.frames.values():
            self._box(frame.box, Style("", INK, width=1.2))

    def _draw_doors(self, room: Room) -> None:
        for thing in (thing for thing in room.things if thing.role == "link"):
            if isinstance(end := self._game.ends[thing], Spot):
                look = LOCKED if thing.when or thing.unless else DOOR
                start, stop = self._at(room, centre(thing)), self._at(end.room, end.point)
                self._pen.arrow(np.array(start), np.array(stop), look)
                self._legend[look] = None

    def _draw_things(self, room: Room) -> None:
        assert self._verdict.states
        locks = set()
        for thing in room.things:
            middle = thing.offsets[len(thing.offsets) // 2]
            point = tuple(np.add(centre(thing), middle))
            if thing.gives:
                is_had = self._verdict.states.meets(thing)
                look = KEY if is_had else CROSS.named("flag out of reach")
                self._mark(
                    room, point, look, ", ".join(sorted(thing.gives)), INK if is_had else RED
                )
            elif thing.role in MARKS:
                self._mark(room, point, MARKS[thing.role])
            elif (text := condition(thing)) and thing.role != "forbidden" and text not in locks:
                locks.add(text)
                self._mark(room, point, LOCK, text, style.PURPLE)
        for finding in self._verdict.results[room].findings if room.file else ():
            if fault := FAULTS.get(finding.rule):
                self._mark(room, (finding.x, finding.y), fault, fault.legend, RED)

    def _mark(self, room: Room, point: Point, look: Style, text: str = "", ink: str = INK) -> None:
        self._pen.mark(np.array([at := self._at(room, point)]), look)
        self._legend[look] = None
        self._labels += [(at, text, ink)] * bool(text)

    def _at(self, room: Room, point: Point) -> Point:
        frame = self.frames[room]
        x, y = np.clip(frame.at(point), frame.box[:2], frame.box[2:]).tolist()
        return x, y

    def _draw_legend(self) -> Iterator[tuple[Point, str]]:
        x, y = MARGIN, self._bottom + ROW + 4
        names = ["from the start", *(f"with {', '.join(f)}" for f in self._verdict.summary.order)]
        for number in sorted(set(self._verdict.opens.values())):
            self._box((x, y - 8, x + 26, y + 8), _tint(number))
            yield (x + 34, y), f"{number}: open {names[number]}"
            y += ROW
        looks = [SHUT] * any(room not in self._verdict.opens for room in self.frames)
        for look in (*looks, *self._legend):
            if x + 34 + TEXT.width(look.legend) > self._width - MARGIN:
                x, y = MARGIN, y + ROW
            if look.marker:
                self._pen.mark(np.array([(x + 13.0, y)]), look)
            elif look.hatch:
                self._box((x, y - 8, x + 26, y + 8), look)
            else:
                self._pen.arrow(np.array([x, y]), np.array([x + 26.0, y]), look)
            yield (x + 34, y), look.legend
            x += TEXT.width(look.legend) + 58

    def _write_labels(self, draw: ImageDraw.ImageDraw) -> None:
        taken: list[Bounds] = []

        def write(font: Font, x: float, y: float, text: str, colour: str) -> None:
            taken.append(box := (x - 3, y - 8, x + font.width(text) + 3, y + 8))
            draw.rounded_rectangle(box, 3, PAPER)
            font.write(draw, (x, y), text, colour)

        for room, (box, _) in self.frames.items():
            opens = self._verdict.opens.get(room, "×")
            stem = room.name.removesuffix(room.file.suffix) if room.file else room.name
            name = f"{opens}  {stem}{' (hub)' * room.is_hub}"
            write(NAME, box[0] + 6, box[1] + 11, NAME.fitted(name, box[2] - box[0] - 12), INK)
        for (x, y), text, colour in self._labels:
            text = SMALL.fitted(text, 140)
            width = SMALL.width(text)
            left = min(max(x - width / 2, 4), self._width - width - 4)
            spots = [
                (left, y - 17),
                (left, y + 17),
                (x + 12, y),
                (x - width - 12, y),
                (left, y - 34),
            ]
            free = (at for at in spots if not any(_overlap(at, width, box) for box in taken))
            write(SMALL, *next(free, spots[0]), text, colour)

    def _box(self, box: Bounds, look: Style) -> None:
        self._pen.fill(Path(shapely.box(*box).exterior.coords, closed=True), look)


def _tint(rounds: int) -> Style:
    return Style("", TINTS[rounds % len(TINTS)], width=0, fill=1)


def _mixed(colour: str, share: float) -> tuple[int, ...]:
    """A colour mixed with white. Being opaque, it shows no joints between tiles."""
    return tuple(round(255 - (255 - part) * share) for part in ImageColor.getrgb(colour))


def _outlines(thing: Thing, frame: Frame) -> Iterator[list[float]]:
    for shape in thing.shapes:
        corners = shapely.get_coordinates(getattr(shape, "exterior", shape))
        if len(corners) > 1:
            points = frame.at(thing.offsets[:, None] + corners).clip(frame.box[:2], frame.box[2:])
            yield from points.reshape(len(points), -1).tolist()


def _overlap(at: Point, width: float, box: Bounds) -> bool:
    return at[0] - 3 < box[2] and at[0] + width + 3 > box[0] and abs(at[1] - box[1] - 8) < 16
