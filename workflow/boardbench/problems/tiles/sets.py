"""Tile instance sets in the config."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from typing import Annotated, Any, cast

from boardbench.config.fields import (
    ConfigModel,
    Flag,
    Many,
    Positive,
    Seed,
    Text,
    check_settings,
    parse_text,
    parsed,
)
from boardbench.config.source import ConfigError, at
from boardbench.contract import InstanceInfo, Listing, Series, SetContents, SetReader
from boardbench.problems.generated import generated_set, with_fields
from boardbench.problems.listed import file_note, first_of, written_out
from boardsearch import tiles
from boardsearch.base.errors import InputError, unknown
from boardsearch.base.notation import parse_integer, parse_number
from boardsearch.cache.fingerprint import code_digest
from boardsearch.core.components import Generator, one_of
from boardsearch.core.problem import Problem
from boardsearch.core.registry import find_in, namesakes
from boardsearch.tiles import generators
from boardsearch.tiles.files.reading import read_with_notes
from boardsearch.tiles.files.settings import IN_CONFIG, LAYOUTS
from boardsearch.tiles.instance import Puzzle, Shape, make_goal, parse_cost, parse_shape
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


def _board_text(value: object) -> str:
    if not isinstance(value, str):
        raise InputError('write a board as one string, like "1 2 3 4 5 6 7 0 8"')
    return value


Size = Annotated[Shape, parsed(parse_shape)]
Moves = Annotated[int, parsed(lambda value: parse_integer(value, 0, 1_000_000))]
BoardText = Annotated[str, parsed(_board_text)]


class TileSet(ConfigModel):
    """Boards from exactly one of `generator`, `file` and `boards`."""

    generator: Text | None = None
    file: Text | None = None
    boards: Many[BoardText] | None = None
    goal: BoardText | None = None
    cost: Annotated[str, parsed(parse_cost)] = "unit"
    first: Positive | None = None
    layout: Annotated[str, parsed(one_of("layout", LAYOUTS))] = "auto"
    column: Text | None = None
    header: Text | None = None
    skip: Many[Positive] = ()
    size: Size | None = None
    sizes: Many[Size] = ()
    count: Positive = 1
    seed: Seed | None = None
    steps: Many[Moves] = (47,)
    steps_per_cell: Many[
        Annotated[float, parsed(lambda value: parse_number(value, 0, 10_000))]
    ] = ()
    undo: Flag = True
    rng: Annotated[str, parsed(one_of("rng", ["default", "java"]))] = "default"
    depths: Many[Moves] = ()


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


SETS = SetReader(_read, _GENERATORS)
