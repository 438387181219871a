"""Tile instance sets in the config."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from typing import Annotated, Any, cast

from pydantic import Field

from boardbench.config.fields import (
    SIZE,
    ConfigModel,
    Flag,
    Many,
    Parsed,
    Positive,
    Seed,
    Text,
    check_settings,
    choice,
    integer,
    number,
    parse_text,
)
from boardbench.config.source import ConfigError, at
from boardbench.contract import InstanceInfo, Listing, Series, SetContents, SetReader
from boardbench.problems.generated import generated_set, with_fields
from boardbench.problems.listed import file_note, first_of, not_split, quoted, written_out
from boardsearch import tiles
from boardsearch.base.errors import InputError, unknown
from boardsearch.cache.fingerprint import code_digest
from boardsearch.core.components import Generator
from boardsearch.core.problem import Problem
from boardsearch.core.registry import find_in, namesakes
from boardsearch.tiles import generators
from boardsearch.tiles.files.reading import read_with_notes
from boardsearch.tiles.files.settings import IN_CONFIG, LAYOUTS
from boardsearch.tiles.instance import COSTS, GOALS, Puzzle, Shape, make_goal, parse_shape
from boardsearch.tiles.parity import parity_hint

_GENERATORS = {
    "random_walk": "Seeded random walks from the goal (steps or steps_per_cell, undo, rng).",
    "uniform": "Boards drawn evenly from all that are solvable.",
    "exact_depth": "Distinct boards at an exact distance from the goal (depths).",
}
_ANY_GENERATOR = {"sizes", "size", "count", "seed"}
_KEYS = {
    "random_walk": _ANY_GENERATOR | {"steps", "steps_per_cell", "undo", "rng"},
    "uniform": _ANY_GENERATOR,
    "exact_depth": _ANY_GENERATOR | {"depths"},
    "file": {"size", "first", "layout", "column", "header", "skip"},
    "boards": {"size"},
}


def _shape(value: object) -> Shape:
    if isinstance(value, list):
        raise InputError("a size is not a list; write N or ROWSxCOLS, such as 4 or 3x4")
    if isinstance(value, int) and value in (15, 24, 35, 48):
        side = math.isqrt(value + 1)
        raise InputError(f"a size is the side of the board, so the {value}-puzzle has size {side}")
    return parse_shape(value)


def _not_rows(value: object) -> object:
    """Refuse the rows of one board, written as a list of boards."""
    if not isinstance(value, list) or len(value) < 2:
        return value
    board = " / ".join(map(str, value))
    try:
        tiles.parse(board)
    except InputError:
        return value
    raise InputError(f'these are the rows of one board; write it as one string: ["{board}"]')


Size = Annotated[Shape, Parsed(_shape, SIZE)]
Moves = Annotated[int, integer(0, 1_000_000)]
Boards = Annotated[Many[Annotated[str, quoted("board")]], Parsed(_not_rows), not_split("board")]


class TileSet(ConfigModel):
    """Boards from exactly one of `generator`, `file` and `boards`."""

    home = "in an instance set"

    generator: Text | None = Field(default=None, description="How the boards are made.")
    file: Text | None = Field(
        default=None, description="A file of boards, or a glob of such files."
    )
    boards: Boards | None = Field(default=None, description='Boards such as "5 3 6 1 8 4 7 2 0".')
    goal: Annotated[str, quoted("board", GOALS)] | None = Field(
        default=None, description="The goal: blank_last, blank_first, snail, or a board."
    )
    cost: Annotated[str, choice("cost", COSTS)] = Field(
        default="unit",
        description="What it costs to move tile t: 1, t, 1/t or the square root of t.",
    )
    first: Positive | None = Field(default=None, description="Take only the file's first N boards.")
    layout: Annotated[str, choice("layout", LAYOUTS)] = Field(
        default="auto", description="How the file is laid out, if that is ambiguous."
    )
    column: Text | None = Field(default=None, description="The file's column that has the boards.")
    header: Text | None = Field(
        default=None, description="Names a plain file's columns: id,tiles,length."
    )
    skip: Many[Positive] = Field(
        default=(), description="The numbers of the file's lines to leave out."
    )
    size: Size | None = Field(default=None, description="N or RxC, for boards that are not square.")
    sizes: Many[Size] = Field(default=(), description="The sizes to generate, each N or RxC.")
    count: Positive = Field(
        default=1, description="Boards per size and per value of steps or depths."
    )
    seed: Seed | None = Field(default=None, description="Overrides the top level's seed.")
    steps: Many[Moves] = Field(
        default=(47,), description="random_walk: the walk's length; 47 by default."
    )
    steps_per_cell: Many[Annotated[float, number(0, 10_000)]] = Field(
        default=(),
        description="random_walk: in place of steps, for walks that grow with the board.",
    )
    undo: Flag = Field(
        default=True, description="random_walk: whether a step may undo the previous one."
    )
    rng: Annotated[str, choice("rng", ["default", "java"])] = Field(
        default="default", description="random_walk: java draws from java.util.Random."
    )
    depths: Many[Moves] = Field(
        default=(), description="exact_depth: the fewest moves that solve a board."
    )


def _read(problem: Problem, given: Mapping[str, Any], seed: int) -> SetContents:
    declared = _declared_generator(problem, given)
    parameters = [parameter.name for parameter in declared.parameters] if declared else []
    config = TileSet.parse(given, parameters)
    sources = [key for key in ("generator", "file", "boards") if getattr(config, key)]
    if len(sources) != 1:
        raise InputError("give exactly one of generator, file and boards")
    kind = config.generator or sources[0]
    keys = _ANY_GENERATOR.union(parameters) if declared else _KEYS[kind]
    if misplaced := config.model_fields_set - keys - {"goal", "cost", *sources}:
        raise ConfigError(
            (min(misplaced),),
            f"this does not apply to {kind}, which takes {', '.join(sorted(keys))}, goal and cost",
        )
    if config.seed is not None:
        seed = config.seed
    if declared:
        contents = generated_set(declared, _solved(config), given, config.count, seed)
        return _at_cost(contents, config.cost)
    if config.generator:
        return _at_cost(_generated(config, seed), config.cost)
    return _from_file(config.file, config) if config.file else _written_out(config)


def _declared_generator(problem: Problem, given: Mapping[str, Any]) -> Generator | None:
    """The generator of `problem.generators` that a set names.

    The result is None if the set names no generator, or one of `_GENERATORS`.
    """
    if given.get("generator") is None:
        return None
    with at("generator"):
        name = parse_text(given["generator"])
        if namesakes(name, problem.generators):
            return find_in(problem.generators, "generator", name)
        if name not in _GENERATORS:
            raise unknown("generator", name, [*_GENERATORS, *problem.generators])
    return None


def _from_file(file: str, config: TileSet) -> SetContents:
    cost = config.cost if "cost" in config.model_fields_set else None
    with at("file"):
        reading = read_with_notes(
            file,
            config.size,
            config.goal,
            cost,
            config.layout,
            config.column,
            config.header,
            config.skip,
            IN_CONFIG,
        )
    listed = first_of(reading.items, config.first)
    infos = [InstanceInfo(one.id, one.origin, one.optimum) for one in listed]
    listing = Listing([one.puzzle for one in listed], infos)
    return SetContents(listing, [file_note(reading, config.first)])


def _written_out(config: TileSet) -> SetContents:
    parse = partial(tiles.parse, size=config.size, goal=config.goal, cost=config.cost)
    listing = written_out("boards", config.boards or (), parse)
    puzzles = cast(Sequence[Puzzle], listing.instances)
    hint = None if config.goal else parity_hint(puzzles, IN_CONFIG)
    return SetContents(listing, [hint] if hint else [])


def _at_cost(contents: SetContents, cost: str) -> SetContents:
    """Generators know nothing of costs, so a set has the same boards under every cost."""
    return contents if cost == "unit" else with_fields(contents, cost=cost)


def _solved(config: TileSet) -> list[Puzzle]:
    """For each size, the puzzle that starts at its goal."""
    distinct_shapes = set(config.sizes)
    if config.size:
        distinct_shapes.add(config.size)
    if not distinct_shapes:
        raise InputError("the key 'sizes' is missing")
    shapes = sorted(distinct_shapes)
    with at("goal"):
        goals = [make_goal(config.goal, *shape) for shape in shapes]
    return [Puzzle(*shape, goal, goal) for shape, goal in zip(shapes, goals, strict=True)]


def _generated(config: TileSet, seed: int) -> SetContents:
    sizes = _solved(config)
    if config.generator == "exact_depth" and not config.depths:
        raise InputError("the key 'depths' is missing")
    if config.steps_per_cell and "steps" in config.model_fields_set:
        raise ConfigError(("steps_per_cell",), "give this or steps, but not both")
    check_settings(sizes, config.steps_per_cell or config.depths or config.steps)
    parts = []
    notes = []
    code = code_digest(generators.__name__)
    for solved in sizes:
        rows = solved.rows
        cols = solved.cols
        for settings in _settings(config, rows * cols):
            count = config.count
            if "depth" in settings:
                with at("depths"):
                    count = min(count, generators.boards_available(solved, settings["depth"]))
                if count < config.count:
                    notes.append(
                        f"only {count:,} of the {config.count:,} boards asked for exist at depth "
                        f"{settings['depth']} on {rows}x{cols}; all are used"
                    )
            make = partial(_generate, str(config.generator), solved, seed, settings)
            recorded = {"generator": config.generator, "seed": seed, **settings}
            parts.append(Series(solved, count, make, (code, solved.setting, recorded), recorded))
    return SetContents(parts, notes)


def _settings(config: TileSet, cells: int) -> list[dict[str, Any]]:
    """The generator's settings for each series of boards that have this many cells."""
    if config.generator == "random_walk":
        walk = {"undo": config.undo, "rng": config.rng}
        if config.steps_per_cell:
            return [
                {"steps": math.floor(rate * cells + 0.5), "steps_per_cell": rate, **walk}
                for rate in sorted(set(config.steps_per_cell))
            ]
        return [{"steps": steps, **walk} for steps in sorted(set(config.steps))]
    if config.depths:
        return [{"depth": depth} for depth in sorted(set(config.depths))]
    return [{}]


def _generate(
    kind: str, solved: Puzzle, seed: int, settings: dict[str, Any], first: int
) -> Iterator[Puzzle]:
    if kind == "exact_depth":
        return islice(generators.boards_at_depth(solved, seed, **settings), first, None)
    generate = generators.uniform_boards if kind == "uniform" else generators.random_walks
    arguments = {key: value for key, value in settings.items() if key != "steps_per_cell"}
    return generate(solved, seed, first=first, **arguments)


MODEL = TileSet
SETS = SetReader(_read, _GENERATORS)
