"""Queens instance sets in the config."""

from collections.abc import Mapping
from functools import partial
from itertools import product
from typing import Annotated, Any

from boardbench.config.fields import (
    ConfigModel,
    Flag,
    Many,
    Positive,
    Seed,
    Text,
    check_settings,
    parsed,
)
from boardbench.config.source import ConfigError, at
from boardbench.contract import InstanceInfo, Listing, Series, SetContents, SetReader
from boardbench.problems.listed import check_source, file_set
from boardsearch import queens
from boardsearch.base.notation import parse_integer
from boardsearch.cache.fingerprint import code_digest
from boardsearch.core.components import one_of
from boardsearch.core.problem import Problem
from boardsearch.queens import generators
from boardsearch.queens.files import read_with_notes
from boardsearch.queens.instance import TASKS, Queens

_GENERATORS = {"completion": "A random subset of a random solution, already placed (placed)."}


class QueensSet(ConfigModel):
    """Empty boards; boards with `placed` queens, as numbers or as squares; or a file."""

    sizes: Many[Annotated[int, parsed(lambda value: queens.parse(value).n)]] = ()
    file: Text | None = None
    first: Positive | None = None
    task: Annotated[str, parsed(one_of("task", TASKS))] = "first"
    distinct: Flag = False
    generator: Annotated[str, parsed(one_of("generator", list(_GENERATORS)))] | None = None
    placed: Many[Text] = ()
    count: Positive = 1
    seed: Seed | None = None


def _read(problem: Problem, given: Mapping[str, Any], seed: int) -> SetContents:
    config = QueensSet.parse(given)
    check_source(config, ("task", "distinct"))
    if config.file:
        with at("file"):
            reading = read_with_notes(config.file, config.task, config.distinct)
        return file_set(reading, config.first)
    sizes = sorted(set(config.sizes))
    check_settings(sizes, config.placed)
    if config.generator:
        if config.seed is not None:
            seed = config.seed
        return SetContents(_completions(config, sizes, seed))
    if misplaced := config.model_fields_set & {"count", "seed"}:
        raise ConfigError(
            (min(misplaced),), "this needs generator: completion; for repeated runs use repetitions"
        )
    if any(placed.isdigit() for placed in config.placed):
        raise ConfigError(("placed",), "a number of queens needs generator: completion")
    with at("placed" if config.placed else "distinct"):
        layouts = sorted(set(config.placed)) or [""]
        boards = [
            queens.parse(n, config.task, layout, config.distinct)
            for n, layout in product(sizes, layouts)
        ]
    infos = [InstanceInfo(str(number + 1)) for number in range(len(boards))]
    return SetContents(Listing(boards, infos))


def _completions(config: QueensSet, sizes: list[int], seed: int) -> list[Series]:
    if not config.placed:
        raise ConfigError((), "the key 'placed' is missing")
    if config.distinct:
        raise ConfigError(("distinct",), "placed queens break the symmetries")
    if {2, 3} & set(sizes):
        raise ConfigError(("sizes",), "boards of 2 and 3 have no solution to take queens from")
    with at("placed"):
        numbers = sorted({parse_integer(placed, 0, sizes[0]) for placed in config.placed})
    code = code_digest(generators.__name__)
    recorded = {"generator": "completion", "seed": seed}
    parts = []
    for n, placed_count in product(sizes, numbers):
        example = Queens(n, config.task, ((0, 0),) if placed_count else ())
        make = partial(generators.completions, n, config.task, seed, placed_count)
        recipe = (code, n, config.task, seed, placed_count)
        parts.append(Series(example, config.count, make, recipe, recorded))
    return parts


SETS = SetReader(_read, _GENERATORS)
