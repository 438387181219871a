"""Pictures that are made of a problem's own shapes."""

import copy
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageColor, ImageDraw

from boardbench.animation.canvas import INK, PAPER, SCALE, KeyEntry, font
from boardsearch.jit.compiling import Array
from boardsearch.search.defining.drawing import Shape, extent
from boardsearch.search.defining.world import State

_SIDE = 512  # pixels, of the picture's longer side
_MOST_COLOURS = 64


class Scenery(NamedTuple):
    """How a problem draws the states of one instance."""

    shapes: Callable[[State], list[Shape]]
    meanings: Mapping[str, str]  # of the colours
    backdrop: Array | None = None

    def key(self, shapes: Iterable[Shape]) -> list[KeyEntry]:
        """The key to the colours that these shapes and the backdrop have."""
        used = {shape.colour.lower() for shape in shapes}
        if self.backdrop is not None:
            used.update(colours_of(self.backdrop))
        return [KeyEntry(*entry) for entry in self.meanings.items() if entry[0].lower() in used]


class Picture:
    """A backdrop with shapes on it. It is sized so that all the shapes of a path will fit."""

    def __init__(
        self,
        all_shapes: Collection[Shape],
        backdrop: Array | None,
        room: tuple[int, int] = (_SIDE, _SIDE),
    ) -> None:
        """`room` is the greatest width and height, in pixels."""
        self._left, self._top, width, height = extent(all_shapes, backdrop)
        self._scale = SCALE * min(room[0] / width, room[1] / height)
        size = max(SCALE, round(width * self._scale)), max(SCALE, round(height * self._scale))
        self.image = Image.new("RGB", size, PAPER)
        colours = sorted({shape.colour for shape in all_shapes})
        if backdrop is not None:
            left, top, right, bottom = self._box(0, 0, backdrop.shape[1], backdrop.shape[0])
            behind = Image.fromarray(backdrop)
            covered = max(1, right - left), max(1, bottom - top)
            self.image.paste(behind.resize(covered, Image.Resampling.NEAREST), (left, top))
            distinct = colours_of(backdrop)
            colours += distinct[:: 1 + len(distinct) // _MOST_COLOURS]
        self.own_colours = tuple(colours[:_MOST_COLOURS])

    def with_shapes(self, shapes: Iterable[Shape]) -> "Picture":
        """A copy of the picture, with these shapes on top."""
        drawn = copy.copy(self)
        drawn.image = self.image.copy()
        pen = ImageDraw.Draw(drawn.image)
        for shape in shapes:
            left, top, right, bottom = self._box(*shape[:4])
            width = max(1, right - left)
            height = max(1, bottom - top)
            box = left, top, left + width - 1, top + height - 1
            pen.rounded_rectangle(box, min(width, height) // 2 if shape.round else 0, shape.colour)
            if shape.label:
                size = max(1, round(min(0.65 * height, 1.2 * width / (len(shape.label) + 1))))
                middle = left + width / 2, top + height / 2
                label = " ".join(shape.label.split())
                pen.text(middle, label, ink_on(shape.colour), font(size), anchor="mm")
        return drawn

    def _box(self, x: float, y: float, width: float, height: float) -> tuple[int, int, int, int]:
        """A box's left, top, right and bottom, in pixels."""
        left = (x - self._left) * self._scale
        top = (y - self._top) * self._scale
        right = left + width * self._scale
        bottom = top + height * self._scale
        return round(left), round(top), round(right), round(bottom)


def colours_of(backdrop: Array) -> list[str]:
    """The distinct colours of a backdrop."""
    return [f"#{colour:06x}" for colour in np.unique(backdrop @ np.array([2**16, 2**8, 1]))]


def ink_on(colour: str) -> str:
    """A colour for text on this one."""
    brightness = ImageColor.getcolor(colour, "L")
    return PAPER if isinstance(brightness, int) and brightness < 140 else INK
