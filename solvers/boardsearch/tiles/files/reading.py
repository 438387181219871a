"""Reads boards from a file or a glob, in whatever layout and encoding they were saved."""

import codecs
import glob
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from boardsearch.core.errors import InputError
from boardsearch.core.notation import format_bytes
from boardsearch.files import columns
from boardsearch.tiles.files import layouts
from boardsearch.tiles.files.entries import Entry, LineError, at_line
from boardsearch.tiles.instance import (
    GOALS,
    Puzzle,
    Shape,
    goal_name,
    make_goal,
    make_puzzle,
    parse_cost,
    parse_shape,
)
from boardsearch.tiles.parity import is_solvable

LARGEST_FILE = 20_000_000  # bytes


@dataclass(frozen=True, slots=True)
class Listed:
    """A puzzle from a file, with what the file says about it."""

    id: str
    puzzle: Puzzle
    origin: str  # the file and the line
    optimal_length: int | None = None


def read(
    pattern: str | Path, size: object = None, goal: str | None = None, cost: str = "unit"
) -> list[Listed]:
    """The boards of a file, or of every file that a glob matches. Ids default to numbers from 1."""
    shape, cost = None if size is None else parse_shape(size), parse_cost(cost)
    found = [
        (path, listed) for path in _matches(pattern) for listed in _read_file(path, shape, goal)
    ]
    named = [(path, one.id or str(number), one) for number, (path, one) in enumerate(found, 1)]
    for key in ("{id}", "{path.stem}:{id}", "{path}:{id}"):
        ids = [key.format(id=name, path=path) for path, name, _ in named]
        if len(set(ids)) == len(ids):
            return [
                replace(one, id=name, puzzle=replace(one.puzzle, cost=cost))
                for name, (_, _, one) in zip(ids, named, strict=True)
            ]
    repeated = next(name for name, times in Counter(ids).items() if times > 1)
    first, second, *_ = (entry for name, entry in zip(ids, named, strict=True) if name == repeated)
    raise InputError(f"{second[2].origin}: the id {second[1]!r} is also that of {first[2].origin}")


def goal_hint(puzzles: Sequence[Puzzle]) -> str | None:
    """A warning if no board can reach its goal, but all could reach another that has a name."""
    if any(map(is_solvable, puzzles)):
        return None
    others = [
        name
        for name in GOALS
        if all(is_solvable(replace(p, goal=make_goal(name, p.rows, p.cols))) for p in puzzles)
    ]
    if not others:
        return None
    subject = "every board is" if len(puzzles) > 1 else "the board is"
    return (
        f"{subject} unsolvable for the goal {goal_name(puzzles[0])}, but solvable for "
        f"{' and '.join(others)}; if that is what was meant, give the goal"
    )


def _matches(pattern: str | Path) -> list[Path]:
    path = Path(pattern).expanduser()
    if path.is_dir():
        raise InputError(f"{pattern} is a folder; for the files in it, write {path / '*'}")
    if path.exists():
        return [path]
    files = [Path(name) for name in glob.glob(str(path), recursive=True)]  # noqa: PTH207
    if files := [file for file in files if file.is_file()]:
        return sorted(files, key=_natural_order)
    raise InputError(f"no file matches {str(pattern)!r} (from {Path.cwd()})")


def _natural_order(path: Path) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), str(path))


def _read_file(path: Path, size: Shape | None, goal: str | None) -> list[Listed]:
    unit = "line"
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
        if len(data) > LARGEST_FILE:
            raise InputError(
                f"it is larger than the limit of {format_bytes(LARGEST_FILE)}; split it"
            )
        if data.startswith(b"PAR1") or path.suffix.lower() == ".parquet":
            unit = "row"
            entries = list(columns.read_parquet(path))
        else:
            lines = re.split(r"\r*\n|\r", _decode(data))
            header = columns.find_header(lines)
            entries = (
                list(columns.read_delimited(lines, *header))
                if header
                else layouts.read_text(lines, size)
            )
        if not entries:
            raise InputError("it holds no boards (a table needs a column called 'tiles')")
        return [
            Listed(e.id or "", _puzzle(e, size, goal), f"{path}, {unit} {e.line}", e.optimal_length)
            for e in entries
        ]
    except LineError as error:
        raise InputError(f"{path}, {unit} {error.line}: {error}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def _decode(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        encoding = "utf-32"
    elif data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    elif 4 * data.count(0) > len(data):
        encoding = "utf-16-le" if data[1::2].count(0) > data[::2].count(0) else "utf-16-be"
    else:
        encoding = "utf-8"
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        text = data.decode("cp1252", errors="replace")
    if "\0" in text:
        raise InputError("it is not a text file; save a spreadsheet as CSV, and unpack an archive")
    return unicodedata.normalize("NFKC", re.sub("[\ufeff\u200b\x1a]", "", text))


def _puzzle(entry: Entry, size: Shape | None, goal: str | None) -> Puzzle:
    with at_line(entry.line):
        if size and entry.shape and size != entry.shape:
            raise InputError("the board is {}x{}, not {}x{}".format(*entry.shape, *size))
        puzzle = make_puzzle(entry.tiles, entry.shape or size, entry.goal or goal)
        if goal and puzzle.goal != make_goal(goal, puzzle.rows, puzzle.cols):
            raise InputError(f"the file states its own goal, {goal_name(puzzle)}, not {goal}")
    return puzzle
