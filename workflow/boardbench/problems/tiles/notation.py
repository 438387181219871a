"""The ways in which a path of tiles may be written: as tiles, as directions, or as boards."""

import re
from collections.abc import Sequence
from itertools import pairwise

from boardbench.cli.written import Interpretation, Written, integers, words_in
from boardsearch.base.errors import InputError
from boardsearch.core.components import one_of
from boardsearch.tiles.instance import Puzzle, spread, tile_of
from boardsearch.tiles.text import boards_along, render

_FORMS = "the tiles that move (7 8), directions (U D L R) with --directions, or every board"
HELP = f"Check a path of sliding tiles: {_FORMS}."
parse_mover = one_of("choice", ("blank", "tile"))

# By what moves: the label that `solve` puts before the directions, and `verify` reads.
_LABELS = {"blank": "The blank moves", "tile": "The tiles move"}
_STEPS = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}  # in rows and columns
_NAMES = {
    "U": ("u", "up", "n", "north", "↑"),
    "D": ("d", "down", "s", "south", "↓"),
    "L": ("l", "left", "w", "west", "←"),
    "R": ("r", "right", "e", "east", "→"),
}
_DIRECTION_OF = {name: direction for direction, names in _NAMES.items() for name in names}
_RUN_OF_DIRECTIONS = re.compile("[udlr→]+|[nswe→]+|[↑↓←→]+")


def directions_of(puzzle: Puzzle, mover: str, moves: Sequence[int]) -> str:
    """A letter for each move of a legal path: the way that the blank goes, or the tile."""
    letters = {rows * puzzle.cols + cols: letter for letter, (rows, cols) in _STEPS.items()}
    sign = 1 if mover == "blank" else -1
    blanks = (board.index(0) for board in boards_along(puzzle, moves))
    return "".join(letters[sign * (after - before)] for before, after in pairwise(blanks))


def render_directions(puzzle: Puzzle, mover: str, moves: Sequence[int]) -> str:
    """The board and the directions, under a label that says what moves."""
    return render(puzzle, directions_of(puzzle, mover, moves), _LABELS[mover])


def direction_facts(puzzle: Puzzle, mover: str, moves: Sequence[int]) -> dict[str, object]:
    """The directions, as fields for JSON."""
    return {"directions": directions_of(puzzle, mover, moves), "directions_of": mover}


def interpret(puzzle: Puzzle, mover: str | None, written: Written) -> list[Interpretation]:
    """The one way to read a path. `mover` is the value of --directions."""
    for labelled, label in _LABELS.items():
        if (moves := written.after(label)) != written:
            if mover not in (None, labelled):
                raise InputError(f"it says {label!r}, but --directions says {mover}")
            mover = labelled
            written = moves
    written = written.after("Tiles moved")
    directions = _directions_in(written.text)
    if directions and mover:
        return [_from_directions(puzzle, mover, directions)]
    if directions:
        raise InputError(
            "it is ambiguous: U may mean that the blank moves up, or that a tile does. "
            "Say which, with --directions blank or --directions tile"
        )
    words = [] if written.is_empty else written.words
    if len(puzzle.board) <= 10:  # every tile has one digit, so spaces may be left out
        words = [tile for word in words for tile in spread(word)]
    elif len(words) == 1 and len(words[0]) > 2 and words[0].isdigit():
        raise InputError("it is ambiguous, as a tile may have two digits; put spaces between tiles")
    cells = [tile for word in words if (tile := tile_of(word)) is not None]
    if len(cells) == len(words) >= len(puzzle.board) and _is_board(puzzle, cells):
        return [_from_boards(puzzle, cells)]
    return [Interpretation("the tiles that move", integers(words, f"give {_FORMS}"))]


def _directions_in(text: str) -> list[str]:
    """The directions, which may be run together as in ULDR; none unless they are all there is."""
    names = []
    for word in words_in(re.sub(r"-+>?|=>", " ", text.lower().removesuffix("."))):
        if word in _DIRECTION_OF:
            names.append(word)
        elif _RUN_OF_DIRECTIONS.fullmatch(word):
            names += word
        else:
            return []
    if any(name.isalpha() for name in names):  # then an arrow only leads to the next move
        names = [name for name in names if name != "→"]
    return [_DIRECTION_OF[name] for name in names]


def _from_directions(puzzle: Puzzle, mover: str, directions: Sequence[str]) -> Interpretation:
    description = f"the directions in which the {mover} moves"
    sign = 1 if mover == "blank" else -1
    board = list(puzzle.board)
    tiles: list[int] = []
    for number, direction in enumerate(directions, 1):
        blank = board.index(0)
        down, right = _STEPS[direction]
        row = blank // puzzle.cols + sign * down
        col = blank % puzzle.cols + sign * right
        if not (0 <= row < puzzle.rows and 0 <= col < puzzle.cols):
            why = "takes the blank off" if mover == "blank" else "has no tile to slide on"
            fault = f"move {number}, {direction}, {why} the board {' '.join(map(str, board))}"
            return Interpretation(description, tiles, fault)
        cell = row * puzzle.cols + col
        tiles.append(board[cell])
        board[blank] = board[cell]
        board[cell] = 0
    return Interpretation(description, tiles)


def _is_board(puzzle: Puzzle, cells: list[int]) -> bool:
    """Whether the numbers begin with a whole board. A list of moves has no blank, so it cannot."""
    return sorted(cells[: len(puzzle.board)]) == sorted(puzzle.board)


def _from_boards(puzzle: Puzzle, cells: list[int]) -> Interpretation:
    """The tile that moves from each board to the next. The start may be left out."""
    size = len(puzzle.board)
    if len(cells) % size:
        raise InputError(
            f"it starts with a board, but {len(cells):,} tiles are not boards of {size}"
        )
    boards = [tuple(cells[first : first + size]) for first in range(0, len(cells), size)]
    if boards[0] != puzzle.board:
        boards.insert(0, puzzle.board)
    description = "the boards along the path"
    tiles: list[int] = []
    for number, (before, after) in enumerate(pairwise(boards), 1):
        blank = before.index(0)
        tile = after[blank]
        swapped = tuple({0: tile, tile: 0}.get(one, one) for one in before)
        row, col = divmod(after.index(0) if after == swapped else blank, puzzle.cols)
        if abs(row - blank // puzzle.cols) + abs(col - blank % puzzle.cols) != 1:
            ends = (" ".join(map(str, board)) for board in (before, after))
            fault = "move {} goes from {} to {}, which no slide does".format(number, *ends)
            return Interpretation(description, tiles, fault)
        tiles.append(tile)
    return Interpretation(description, tiles)
