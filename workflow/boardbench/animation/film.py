"""The animation of one solver's run, and what a GIF and a page of it have in common."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageColor

from boardbench.animation.canvas import COLOURS, INK, PAPER, SCALE, Frame, KeyEntry
from boardbench.animation.search.scene import Scene

# In milliseconds.
_FULL_LENGTH = 40_000  # of an animation, as far as the next two limits allow
_SHORTEST_DELAY = 50
_LONGEST_DELAY = 600


class Film(NamedTuple):
    """An animation shows one film, or two side by side."""

    title: str
    frames: Iterable[Frame] | Scene
    key: Sequence[KeyEntry]
    ending: str  # the result, which is shown only with the film's last frame


def joint_key(films: Sequence[Film]) -> list[KeyEntry]:
    """One key for all the films."""
    return list(dict.fromkeys(entry for film in films for entry in film.key))


def delay_for(frames: int) -> int:
    """The milliseconds for which each of this many frames is shown."""
    delay = round(_FULL_LENGTH // frames, -1)  # a GIF counts in hundredths of a second
    return min(max(delay, _SHORTEST_DELAY), _LONGEST_DELAY)


def reduced(image: Image.Image, own_colours: tuple[str, ...]) -> Image.Image:
    """An image at the size at which it is shown, with a palette."""
    return image.reduce(SCALE).quantize(palette=_palette(own_colours), dither=Image.Dither.NONE)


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
