"""Writes films as a GIF."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import Path

from PIL import Image, ImageDraw

from boardbench.animation.canvas import GONE, INK, PAPER, SCALE, Frame, KeyEntry, font
from boardbench.animation.film import Film, delay_for, joint_key, reduced
from boardbench.animation.search import drawing
from boardbench.animation.search.scene import Scene

# In pixels.
_MARGIN = 12 * SCALE
_LINE = 22 * SCALE
_NARROWEST = 432 * SCALE
_LETTERS = 14 * SCALE
_KEY_LINE = 18 * SCALE
_KEY_LETTERS = 12 * SCALE
_SWATCH = 11 * SCALE

_LAST_DELAY = 4000  # milliseconds


def save_gif(path: Path, heading: str, films: Sequence[Film]) -> None:
    """The films stand side by side, and the shorter waits at its last frame."""
    images = []
    backing = None
    shown: list[Frame] = []
    streams = [_with_endings(film) for film in films]
    for number, steps in enumerate(zip_longest(*streams), start=1):
        if backing is None:
            shown = [frame for frame, _ in steps]
            endings = [""] * len(films)
            backing = _Backing(heading, films, shown)
        for index, step in enumerate(steps):
            if step:
                shown[index], endings[index] = step
        images.append(backing.with_frames(number, shown, endings))
    delays = [delay_for(len(images))] * (len(images) - 1) + [_LAST_DELAY]
    images[0].save(path, "GIF", save_all=True, append_images=images[1:], duration=delays, loop=0)


def _with_endings(film: Film) -> Iterator[tuple[Frame, str]]:
    """Each frame with the text to go under its caption: nothing, until the last frame."""
    frames = drawing.frames(film.frames) if isinstance(film.frames, Scene) else iter(film.frames)
    frame = next(frames)
    for following in frames:
        yield frame, ""
        frame = following
    yield frame, film.ending


class _Backing:
    """What all frames have: the heading, the films' titles, and the key at the bottom."""

    def __init__(self, heading: str, films: Sequence[Film], first: Sequence[Frame]) -> None:
        canvases = [frame.canvas for frame in first]
        self._room = max(_NARROWEST, *(canvas.image.width for canvas in canvases))
        self._lefts = [_MARGIN + index * (self._room + 2 * _MARGIN) for index in range(len(films))]
        self._top = _MARGIN + 2 * _LINE
        self._bottom = self._top + max(canvas.image.height for canvas in canvases) + _MARGIN // 2
        self._colours = tuple(colour for canvas in canvases for colour in canvas.own_colours)
        self._right = self._lefts[-1] + self._room
        key = _key_image(joint_key(films), self._right - _MARGIN)
        key_top = self._bottom + 2 * _LINE
        size = self._right + _MARGIN, key_top + key.height + _MARGIN // 2
        self._image = Image.new("RGB", size, PAPER)
        self._image.paste(key, (_MARGIN, key_top))
        pen = ImageDraw.Draw(self._image)
        beside_number = self._right - _MARGIN - font(_LETTERS).getlength("  Frame 0,000")
        _write(pen, (_MARGIN, _MARGIN), heading, beside_number)
        for left, film in zip(self._lefts, films, strict=True):
            _write(pen, (left, _MARGIN + _LINE - 2 * SCALE), film.title, self._room)

    def with_frames(
        self, number: int, frames: Sequence[Frame], endings: Sequence[str]
    ) -> Image.Image:
        """One picture of the GIF."""
        image = self._image.copy()
        pen = ImageDraw.Draw(image)
        pen.text((self._right, _MARGIN), f"Frame {number:,}", INK, font(_LETTERS), anchor="ra")
        for left, frame, ending in zip(self._lefts, frames, endings, strict=True):
            board = frame.canvas.image
            image.paste(board, (left + (self._room - board.width) // 2, self._top))
            _write(pen, (left, self._bottom), frame.caption, self._room)
            _write(pen, (left, self._bottom + _LINE - 2 * SCALE), ending, self._room)
        return reduced(image, self._colours)


def _write(pen: ImageDraw.ImageDraw, place: tuple[int, int], text: str, room: float) -> None:
    """Write a line, which shrinks until it fits."""
    full_width = max(1, font(_LETTERS).getlength(text))
    size = max(1, int(_LETTERS * min(1, room / full_width)))
    pen.text(place, text, INK, font(size))


def _key_image(key: Sequence[KeyEntry], width: int) -> Image.Image:
    """The entries of a key, in as many lines as they need."""
    image = Image.new("RGB", (width, _KEY_LINE * (len(key) + 1)), PAPER)
    pen = ImageDraw.Draw(image)
    lettering = font(_KEY_LETTERS)
    x = 0.0
    y = _KEY_LINE // 2
    for colour, meaning, symbol in key:
        text = " ".join(meaning.split())
        length = 1.5 * _SWATCH + lettering.getlength(text)
        if x and x + length > width:
            x = 0
            y += _KEY_LINE
        if symbol:
            pen.text((x + _SWATCH / 2, y), symbol, colour, font(_LETTERS), anchor="mm")
        else:
            pen.rectangle((x, y - _SWATCH / 2, x + _SWATCH, y + _SWATCH / 2), colour, GONE)
        pen.text((x + 1.5 * _SWATCH, y), text, INK, lettering, anchor="lm")
        x += length + _MARGIN
    return image.crop((0, 0, width, y + _KEY_LINE // 2))
