"""Writes frames as a GIF, or as a page that plays them and needs no other file."""

import base64
import io
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import combinations
from pathlib import Path

import jinja2
import numpy as np
from PIL import Image, ImageColor, ImageDraw

from boardbench.animation.canvas import COLOURS, INK, PAPER, SCALE, Frame, font

# pixels
_MARGIN = 12 * SCALE
_LINE = 22 * SCALE
_NARROWEST = 432 * SCALE
# milliseconds
_FULL_LENGTH = 40_000
_FASTEST = 50
_SLOWEST = 600
_LAST = 4000


def save(path: Path, heading: Sequence[str], frames: Iterable[Frame], ending: str) -> None:
    """The `heading` stands over every frame, and the `ending` under the last."""
    (_save_gif if path.suffix.lower() == ".gif" else _save_page)(path, heading, frames, ending)


def _delay(frames: int) -> int:
    """A GIF counts in hundredths of a second."""
    return min(max(round(_FULL_LENGTH // frames, -1), _FASTEST), _SLOWEST)


@cache
def _palette() -> Image.Image:
    """Blends of each two colours. With one palette for all frames, a GIF stores only changes."""
    pure = np.array([ImageColor.getrgb(colour) for colour in COLOURS])
    blends = np.vstack([np.linspace(*pair, 7, dtype=int) for pair in combinations(pure, 2)])
    # Pillow matches colours roughly, so a blend that is nearly pure would tint whole squares.
    distinct = abs(blends[:, None] - pure).max(axis=2).min(axis=1) > 8
    palette = Image.new("P", (1, 1))
    palette.putpalette(np.vstack([pure, blends[distinct]]).astype(np.uint8).tobytes())
    return palette


def _reduced(image: Image.Image) -> Image.Image:
    return image.reduce(SCALE).quantize(palette=_palette(), dither=Image.Dither.NONE)


def _save_gif(path: Path, heading: Sequence[str], frames: Iterable[Frame], ending: str) -> None:
    images = []
    for frame in frames:
        images.append(_lettered(frame.canvas.image, heading, [frame.caption, ""]))
    images[-1] = _lettered(frame.canvas.image, heading, [frame.caption, ending])
    delays = [_delay(len(images))] * (len(images) - 1) + [_LAST]
    images[0].save(path, "GIF", save_all=True, append_images=images[1:], duration=delays, loop=0)


def _lettered(board: Image.Image, above: Sequence[str], below: Sequence[str]) -> Image.Image:
    """A board between lines of text, each of which shrinks until it fits."""
    room = max(board.width, _NARROWEST)
    top = _MARGIN + _LINE * len(above)
    bottom = top + board.height + _MARGIN
    image = Image.new("RGB", (room + 2 * _MARGIN, bottom + _LINE * len(below)), PAPER)
    image.paste(board, ((image.width - board.width) // 2, top))
    for lines, first in ((above, _MARGIN - 2 * SCALE), (below, bottom - 4 * SCALE)):
        for number, text in enumerate(lines):
            size = 14 * SCALE
            size = max(1, int(size * min(1, room / max(1, font(size).getlength(text)))))
            ImageDraw.Draw(image).text((_MARGIN, first + _LINE * number), text, INK, font(size))
    return _reduced(image)


def _save_page(path: Path, heading: Sequence[str], frames: Iterable[Frame], ending: str) -> None:
    shown = []
    for frame in frames:
        _reduced(frame.canvas.image).save(png := io.BytesIO(), "PNG")
        shown.append((base64.b64encode(png.getvalue()).decode(), frame.caption))
    loader = jinja2.PackageLoader(__package__ or "", ".")
    template = jinja2.Environment(loader=loader, autoescape=True).get_template("player.html.j2")
    page = template.render(heading=heading, frames=shown, ending=ending, delay=_delay(len(shown)))
    path.write_text(page, encoding="utf-8")
