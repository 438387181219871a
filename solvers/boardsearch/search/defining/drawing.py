"""The picture of a state, as shapes that the report's player and `--animate` both draw."""

import math
import numbers
import re
import reprlib
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from boardsearch.base.errors import PluginError, place_of
from boardsearch.jit.compiling import Array, Function
from boardsearch.plugins.loading import call_plain
from boardsearch.search.defining.definition import Definition, as_array, call_in
from boardsearch.search.defining.world import PathInstance, State, World

DARK = "#1f3b57"
LIGHT = "#d5dce3"
BLUE = "#0072b2"
ORANGE = "#e69f00"
_MOST_SHAPES = 2000  # in one picture
_LARGEST_BACKDROP = 8192  # cells a side


class Shape(NamedTuple):
    """A box whose top left corner is at x, y. Any unit will do, and y runs downwards.

    `colour` is written like "#1f3b57". With `round`, the box's shorter sides are half circles. With
    `stays`, the shape remains in the pictures of the path's later states.
    """

    x: float
    y: float
    width: float = 1
    height: float = 1
    colour: str = LIGHT
    label: str = ""
    round: bool = False
    stays: bool = False


def colour_key(meanings: Mapping[str, str]) -> Callable[[Function], Function]:
    """Say what the colours of a `draw` function and its backdrop mean, for an animation's key."""

    def decorate(draw: Function) -> Function:
        if not isinstance(meanings, Mapping) or not all(map(_is_colour, meanings)):
            raise PluginError(
                f'{place_of(draw)}: write a colour key like {{"#1f3b57": "in its goal place"}}'
            )
        vars(draw)["colour_key"] = {colour: str(text) for colour, text in meanings.items()}
        return draw

    return decorate


def key_of(definition: Definition) -> dict[str, str]:
    """What the colours of a problem's pictures mean, as far as the problem says."""
    return getattr(definition.draw or _numbers, "colour_key", {})


def picture(definition: Definition, instance: PathInstance, state: State) -> list[Shape]:
    """The shapes of a state, checked. By default they are its numbers, in rows."""
    draw = definition.draw or _numbers
    returned = call_in(instance.world, draw, as_array(state), as_array(instance.goal))
    if not isinstance(returned, list | tuple) or len(returned) > _MOST_SHAPES:
        raise PluginError(
            f"{place_of(draw)}: {draw.__name__} must return a list of up to {_MOST_SHAPES:,} shapes"
        )
    try:
        return [_checked(shape) for shape in returned]
    except (ValueError, TypeError):
        wrong = next(shape for shape in returned if not _is_valid(shape))
        raise PluginError(
            f"{place_of(draw)}: {draw.__name__} returned {reprlib.repr(wrong)}; each item must "
            'be a search.Shape with a positive width and height, and a colour like "#1f3b57"'
        ) from None


def _is_valid(shape: Any) -> bool:
    if not isinstance(shape, Shape) or not isinstance(shape.label, str | numbers.Real):
        return False
    if not all(isinstance(value, numbers.Real | np.bool_) for value in (*shape[:4], *shape[6:])):
        return False
    is_finite = all(map(math.isfinite, shape[:4]))
    return _is_colour(shape.colour) and is_finite and shape.width > 0 and shape.height > 0


def _is_colour(colour: object) -> bool:
    return re.fullmatch(r"#[0-9a-fA-F]{6}", str(colour)) is not None


@lru_cache(maxsize=4096, typed=True)  # most shapes recur in many pictures
def _checked(shape: Shape) -> Shape:
    """A shape of Python's own values, with no more digits than a picture can show."""
    if not _is_valid(shape):
        raise ValueError
    x, y, width, height = (float(f"{value:.6g}") for value in shape[:4])
    look = shape.colour.lower(), str(shape.label), bool(shape.round), bool(shape.stays)
    return Shape(x, y, width, height, *look)


def extent(shapes: Iterable[Shape], behind: Array | None) -> tuple[float, float, float, float]:
    """The x, y, width and height of the box around some shapes and their backdrop."""
    boxes = [shape[:4] for shape in shapes]
    if behind is not None:
        boxes.append((0, 0, behind.shape[1], behind.shape[0]))
    x, y, width, height = np.array(boxes or [(0, 0, 1, 1)], float).T
    left = x.min().item()
    top = y.min().item()
    return left, top, (x + width).max().item() - left, (y + height).max().item() - top


def backdrop(definition: Definition, world: World) -> Array | None:
    """[y, x]: the red, green and blue of each unit square behind a world's pictures, if any."""
    if definition.backdrop is None:
        return None
    colours = np.asarray(call_plain(definition.backdrop, world.argument))
    is_picture = colours.ndim == 3 and colours.shape[2] == 3 and colours.dtype.kind in "iu"
    if not (is_picture and colours.size and max(colours.shape) <= _LARGEST_BACKDROP):
        raise PluginError(
            f"{place_of(definition.backdrop)}: {definition.backdrop.__name__} must return integers "
            f"in an array of the shape (height, width, 3), up to {_LARGEST_BACKDROP:,} a side"
        )
    return colours.astype(np.uint8)


@colour_key({DARK: "as in the goal", LIGHT: "not as in the goal"})
def _numbers(state: Array, goal: Array) -> list[Shape]:
    """A square for each element, which is dark where the element is as in the goal."""
    per_row = max(16, math.isqrt(len(state)))
    shapes = []
    for index, value in enumerate(state):
        row, column = divmod(index, per_row)
        colour = DARK if value == goal[index] else LIGHT
        shapes.append(Shape(column, row, 0.92, 0.92, colour, str(value)))
    return shapes
