"""Reads the .map and .scen files of Sturtevant's Moving AI benchmarks."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path, PureWindowsPath

import numpy as np

from boardsearch.base.errors import InputError
from boardsearch.base.notation import parse_integer, parse_number, parse_path
from boardsearch.domains.grid.terrain import GROUND, LONGEST_SIDE, WALL, WATER, grid_world
from boardsearch.files.lines import LineError, at_line
from boardsearch.files.notes import quoted
from boardsearch.files.reading import read_lines
from boardsearch.jit.compiling import Array
from boardsearch.search.defining.world import Entry, World

# Swamp joins with ground. Water joins only with water.
_TERRAIN = {".": GROUND, "G": GROUND, "S": GROUND, "W": WATER, "@": WALL, "O": WALL, "T": WALL}
_FIELDS = "bucket, map, width, height, start x, start y, goal x, goal y and optimal length"
# The map's name may have spaces, so it is all that lies between the first field and the last seven.
_SCENARIO = re.compile(r"\s*\S+\s+(\S.*?)((?:\s+\S+){7})\s*")


def read_map(path: Path, neighbours: int) -> World:
    """The world of a .map file. It is named after the file."""
    lines = read_lines(path)
    try:
        terrain = _terrain(lines)
    except LineError as error:
        raise InputError(f"{path}, line {error.line}: {error}") from None
    return grid_world(terrain, neighbours, path.name.removesuffix(".map"))


def _terrain(lines: Sequence[str]) -> Array:
    sides, first_row = _header(lines)
    height = sides["height"]
    width = sides["width"]
    rows = [text.rstrip() for text in lines[first_row:]]
    while rows and not rows[-1]:
        rows.pop()
    for line, row in enumerate(rows[:height], first_row + 1):
        if len(row) != width:
            raise LineError(line, f"this row has {len(row)} cells, but the width is {width}")
        if others := set(row) - _TERRAIN.keys():
            raise LineError(line, f"{min(others)!r} is no terrain; use one of {' '.join(_TERRAIN)}")
    if len(rows) != height:
        line = first_row + min(len(rows), height + 1)
        raise LineError(line, f"the map has {len(rows)} rows, but its height is {height}")
    return np.array([[_TERRAIN[cell] for cell in row] for row in rows], np.int8)


def _header(lines: Sequence[str]) -> tuple[dict[str, int], int]:
    """The height and the width, and the number of the line `map`, under which the rows start."""
    sides: dict[str, int] = {}
    for line, text in enumerate(lines, 1):
        match text.lower().split():
            case [] | ["type", "octile"]:
                pass
            case ["height" | "width" as side, length]:
                with at_line(line):
                    sides[side] = parse_integer(length, 1, LONGEST_SIDE)
            case ["map"] if len(sides) == 2:
                return sides, line
            case _:
                break
    expected = "`type octile`, `height H`, `width W` and `map`"
    raise LineError(line, f"a map starts with the lines {expected}, not {quoted(text)}")


def read_scenarios(
    lines: Sequence[str], path: Path, map: str = "", neighbours: int = 8
) -> Iterator[Entry]:
    """The scenarios of a .scen file. `map` is their map's file, or a folder that has their maps."""

    @cache
    def world_called(name: str) -> World:
        return read_map(_find_map(name, path, map), neighbours)

    for line, text in enumerate(lines, 1):
        words = text.lower().split()
        if not words or words[0].startswith("#") or words in (["version", "1"], ["version", "1.0"]):
            continue
        if words[0] == "type":
            raise LineError(
                line, "this is a map; name it with `map`, and its scenarios with `file`"
            )
        fields = _SCENARIO.fullmatch(text)
        if not fields:
            raise LineError(line, f"{quoted(text)} is no scenario of version 1, with {_FIELDS}")
        with at_line(line):
            *numbers, length = fields[2].split()
            width, height, start_x, start_y, goal_x, goal_y = (parse_integer(n) for n in numbers)
            world = world_called(fields[1].strip('"'))
            _check_size(world, width, height)
            start = start_x, start_y
            goal = goal_x, goal_y
            # The lengths are for eight neighbours. Some files write 0 or -1 where they know none.
            is_stated = parse_number(length, -np.inf) > 0 and neighbours == 8
        yield Entry(start, goal, world, optimal_cost=length if is_stated else None, line=line)


def _check_size(world: World, width: int, height: int) -> None:
    assert world.shape is not None
    map_height, map_width = world.shape
    if width != map_width or height != map_height:
        raise InputError(
            f"the scenario is for a map {width} wide and {height} high, "
            f"but {world.name} is {map_width} wide and {map_height} high"
        )


def _find_map(name: str, scenarios: Path, given: str) -> Path:
    """A scenario's map. Its path is often that of another machine, so its bare name counts too."""
    if given and not parse_path(given).is_dir():
        return parse_path(given)
    written = Path(PureWindowsPath(name).as_posix())
    folder = parse_path(given) if given else scenarios.parent
    places = [folder / written, folder / written.name]
    if not given:
        places.append(written)
    for place in places:
        if place.is_file():
            return place
    raise InputError(
        f"its map {name} is not in {folder.absolute()}; "
        "put the map there, or name its file or folder with `map` (or --map)"
    )
