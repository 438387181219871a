"""Queens instance sets in the config."""

from collections.abc import Mapping
from functools import partial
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
        return SetContents(
            _completions(config, sizes, seed if config.seed is None else config.seed)
        )
    if misplaced := config.model_fields_set & {"count", "seed"}:
        raise ConfigError(
            (min(misplaced),), "this needs generator: completion; for repeated runs use repetitions"
        )
    if any(placed.isdigit() for placed in config.placed):
        raise ConfigError(("placed",), "a number of queens needs generator: completion")
    with at("placed" if config.placed else "distinct"):
        layouts = sorted(set(config.placed)) or [""]
        boards = [queens.parse(n, config.task, p, config.distinct) for n in sizes for p in layouts]
    return SetContents(
        Listing(boards, [InstanceInfo(str(number + 1)) for number in range(len(boards))])
    )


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
    return [
        Series(
            Queens(n, config.task, ((0, 0),) if placed else ()),
            config.count,
            partial(generators.completions, n, config.task, seed, placed),
            (code, n, config.task, seed, placed),
            recorded,
        )
        for n in sizes
        for placed in numbers
    ]


SETS = SetReader(_read, _GENERATORS)
