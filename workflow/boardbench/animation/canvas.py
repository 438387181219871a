"""A board to draw one frame on. Places are given as (row, column)."""

from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple, Protocol

import matplotlib
from PIL import Image, ImageDraw, ImageFont

from boardsearch.base.notation import Square

# From Okabe and Ito's palette, which colour-blind readers can tell apart.
INK = "#1F3B57"
GIVEN = "#E69F00"
LATEST = "#0072B2"
WRONG = "#D55E00"
LIGHT = "#F4F1EA"
DARK = "#D5DCE3"
PAPER = "#FFFFFF"
GONE = "#9AA5B1"
ATTACKED = "#F6D9C4", "#EBC2A5"  # a light square, and a dark one
COLOURS = INK, GIVEN, LATEST, WRONG, LIGHT, DARK, PAPER, GONE, *ATTACKED
SCALE = 2  # everything is drawn this much larger, and then reduced, which smooths its edges

# In pixels.
_USUAL_BOARD_SIDE = 432
_SMALLEST_CELL = 7
_LARGEST_CELL = 108


class Drawn(Protocol):
    """An image, SCALE times as large as it is shown."""

    image: Image.Image
    own_colours: tuple[str, ...]  # those that it has beside COLOURS


class Frame(NamedTuple):
    """A picture, and what it shows."""

    canvas: Drawn
    caption: str


class KeyEntry(NamedTuple):
    """What a colour means. Without a `symbol`, the colour is shown as a square."""

    colour: str
    meaning: str
    symbol: str = ""


class Canvas:
    """A grid of square cells. Sizes are given in cells."""

    def __init__(self, rows: int, cols: int) -> None:
        self.rows = rows
        self.cols = cols
        self.own_colours: tuple[str, ...] = ()
        fitting_cell = _USUAL_BOARD_SIDE // max(rows, cols)
        self._cell = SCALE * min(max(fitting_cell, _SMALLEST_CELL), _LARGEST_CELL)
        self.image = Image.new("RGB", (cols * self._cell, rows * self._cell), PAPER)
        self._pen = ImageDraw.Draw(self.image)

    def chequer(self) -> None:
        """Colour the cells like a chessboard."""
        self.image.paste(_chequered(self.rows, self.cols))

    def fill(self, square: Square, colour: str, margin: float = 0) -> None:
        """Fill a cell. If there is a margin, the filled area gets round corners."""
        box = self._box(square, 0.5 - margin)
        self._pen.rounded_rectangle(box, 2 * margin * self._cell, colour)

    def dot(self, square: Square, colour: str, radius: float) -> None:
        """Draw a disc in the middle of a cell."""
        self._pen.ellipse(self._box(square, radius), colour)

    def line(self, squares: Sequence[Square], colour: str, width: float = 0.06) -> None:
        """Join the middles of some cells."""
        points = [self._middle(square) for square in squares]
        self._pen.line(points, colour, max(SCALE, round(width * self._cell)), joint="curve")

    def text(self, square: Square, text: str, colour: str, size: float) -> None:
        """Write in the middle of a cell."""
        lettering = font(round(size * self._cell))
        left, top, right, bottom = lettering.getbbox(text)
        x, y = self._middle(square)
        self._pen.text((x - (left + right) / 2, y - (top + bottom) / 2), text, colour, lettering)

    def _middle(self, square: Square) -> tuple[float, float]:
        return (square[1] + 0.5) * self._cell, (square[0] + 0.5) * self._cell

    def _box(self, square: Square, radius: float) -> tuple[float, float, float, float]:
        x, y = self._middle(square)
        reach = radius * self._cell
        return x - reach, y - reach, x + reach - 1, y + reach - 1


@cache
def _chequered(rows: int, cols: int) -> Image.Image:
    canvas = Canvas(rows, cols)
    for row in range(rows):
        for col in range(cols):
            canvas.fill((row, col), DARK if (row + col) % 2 else LIGHT)
    return canvas.image


@lru_cache(maxsize=4096)
def shortened(text: str, pixels: int, width: float) -> str:
    """Text that fits a width in the font of this size, with its end cut off if need be."""
    if font(pixels).getlength(text) <= width:
        return text
    while text and font(pixels).getlength(f"{text}…") > width:
        text = text[:-1]
    return f"{text}…"


@cache
def font(pixels: int) -> ImageFont.FreeTypeFont:
    """DejaVu Sans at this size. The font comes with Matplotlib, and has the chess pieces."""
    return ImageFont.truetype(Path(matplotlib.get_data_path(), "fonts/ttf/DejaVuSans.ttf"), pixels)
