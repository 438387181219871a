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

from boardbench.animation.canvas import COLOURS, INK, PAPER, SCALE, Drawn, Frame, font

# In pixels.
_MARGIN = 12 * SCALE
_LINE = 22 * SCALE
_NARROWEST = 432 * SCALE

# In milliseconds.
_FULL_LENGTH = 40_000  # of an animation, as far as the next two limits allow
_SHORTEST_DELAY = 50
_LONGEST_DELAY = 600
_LAST_DELAY = 4000


def save(path: Path, heading: Sequence[str], frames: Iterable[Frame], ending: str) -> None:
    """Write a GIF if the path ends in .gif, and otherwise a page.

    The `heading` is shown above every frame, and the `ending` below the last frame.
    """
    if path.suffix.lower() == ".gif":
        _save_gif(path, heading, frames, ending)
    else:
        _save_page(path, heading, frames, ending)


def _delay(frames: int) -> int:
    """The milliseconds for which each of this many frames is shown."""
    delay = round(_FULL_LENGTH // frames, -1)  # a GIF counts in hundredths of a second
    return min(max(delay, _SHORTEST_DELAY), _LONGEST_DELAY)


@cache
def _palette(own_colours: tuple[str, ...]) -> Image.Image:
    """The colours, and blends of each pair of colours.

    With one palette for all frames, a GIF stores only what changes from frame to frame.
    """
    colours = dict.fromkeys([PAPER, INK, *own_colours] if own_colours else COLOURS)
    pure = np.array([ImageColor.getrgb(colour) for colour in colours])
    blends = np.vstack([np.linspace(*pair, 7, dtype=int) for pair in combinations(pure, 2)])
    # Pillow matches colours roughly, so a blend that is nearly pure would tint whole squares.
    distance_to_pure = abs(blends[:, None] - pure).max(axis=2).min(axis=1)
    distinct = distance_to_pure > 8
    palette = Image.new("P", (1, 1))
    palette.putpalette(np.vstack([pure, blends[distinct]])[:256].astype(np.uint8).tobytes())
    return palette


def _reduced(image: Image.Image, canvas: Drawn) -> Image.Image:
    palette = _palette(canvas.own_colours)
    return image.reduce(SCALE).quantize(palette=palette, dither=Image.Dither.NONE)


def _save_gif(path: Path, heading: Sequence[str], frames: Iterable[Frame], ending: str) -> None:
    images = []
    for frame in frames:
        images.append(_lettered(frame.canvas, heading, [frame.caption, ""]))
    images[-1] = _lettered(frame.canvas, heading, [frame.caption, ending])
    delays = [_delay(len(images))] * (len(images) - 1) + [_LAST_DELAY]
    images[0].save(path, "GIF", save_all=True, append_images=images[1:], duration=delays, loop=0)


def _lettered(canvas: Drawn, above: Sequence[str], below: Sequence[str]) -> Image.Image:
    """A board between lines of text, each of which shrinks until it fits."""
    board = canvas.image
    room = max(board.width, _NARROWEST)
    top = _MARGIN + _LINE * len(above)
    bottom = top + board.height + _MARGIN
    image = Image.new("RGB", (room + 2 * _MARGIN, bottom + _LINE * len(below)), PAPER)
    image.paste(board, ((image.width - board.width) // 2, top))
    for lines, first in ((above, _MARGIN - 2 * SCALE), (below, bottom - 4 * SCALE)):
        for number, text in enumerate(lines):
            full_size = 14 * SCALE
            full_width = max(1, font(full_size).getlength(text))
            size = max(1, int(full_size * min(1, room / full_width)))
            ImageDraw.Draw(image).text((_MARGIN, first + _LINE * number), text, INK, font(size))
    return _reduced(image, canvas)


def _save_page(path: Path, heading: Sequence[str], frames: Iterable[Frame], ending: str) -> None:
    shown = []
    for frame in frames:
        png = io.BytesIO()
        _reduced(frame.canvas.image, frame.canvas).save(png, "PNG")
        shown.append((base64.b64encode(png.getvalue()).decode(), frame.caption))
    loader = jinja2.PackageLoader(__package__ or "", ".")
    template = jinja2.Environment(loader=loader, autoescape=True).get_template("player.html.j2")
    page = template.render(heading=heading, frames=shown, ending=ending, delay=_delay(len(shown)))
    path.write_text(page, encoding="utf-8")
