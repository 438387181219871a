"""What every layout is parsed into."""

from collections.abc import Sequence
from dataclasses import dataclass

from boardsearch.base.errors import InputError
from boardsearch.tiles.instance import Board, Shape, parse_tiles


@dataclass(frozen=True, slots=True)
class Entry:
    """A list of numbers as a file gives it, not yet checked. None means the file does not say."""

    line: int
    tiles: Board
    shape: Shape | None = None
    goal: Board | str | None = None  # its tiles or its name
    id: str | None = None
    optimal_length: int | None = None
    cost: str | None = None
    label: str = ""  # the text on the line above, such as `Goal:`


def is_board(tiles: Sequence[int | None], lowest: int = 0) -> bool:
    """Whether the tiles are a permutation of consecutive numbers that start at `lowest`."""
    return set(tiles) == set(range(lowest, lowest + len(tiles)))


def board_in(text: str) -> Board | None:
    """The board in a text, if it is one and not just a number such as 1023."""
    try:
        tiles, _ = parse_tiles(text)
    except InputError:
        return None
    is_permutation = is_board(tiles) or is_board(tiles, 1)
    fewest_tiles = 9 if text.isdigit() else 4
    return tiles if is_permutation and len(tiles) >= fewest_tiles else None
