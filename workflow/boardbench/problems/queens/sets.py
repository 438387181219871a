"""Queens instance sets in the config."""

from collections.abc import Mapping
from functools import partial
from itertools import product
from typing import Annotated, Any

from pydantic import Field

from boardbench.config.fields import (
    SIZE,
    ConfigModel,
    Flag,
    Many,
    Positive,
    Seed,
    Text,
    check_settings,
    choice,
    single,
)
from boardbench.config.source import ConfigError, at
from boardbench.contract import InstanceInfo, Listing, Series, SetContents, SetReader
from boardbench.problems.listed import check_source, file_set
from boardsearch import queens
from boardsearch.base.notation import parse_integer
from boardsearch.cache.fingerprint import code_digest
from boardsearch.core.problem import Problem
from boardsearch.queens import generators
from boardsearch.queens.files import read_with_notes
from boardsearch.queens.instance import TASKS, Queens

_GENERATORS = {"completion": "A random subset of a random solution, already placed (placed)."}

Side = Annotated[int, single(lambda value: queens.parse(value).n, SIZE)]


class QueensSet(ConfigModel):
    """Empty boards; boards with `placed` queens, as numbers or as squares; or a file."""

    home = "in an instance set"

    sizes: Many[Side] = Field(default=(), description="The numbers of queens.")
    file: Text | None = Field(default=None, description="A table of instances, in place of sizes.")
    first: Positive | None = Field(default=None, description="Take only the file's first N rows.")
    task: Annotated[str, choice("task", TASKS)] = Field(
        default="first", description="Find the first solution, list all solutions, or count them."
    )
    distinct: Flag = Field(
        default=False,
        description="Also count the solutions that differ under rotation and reflection.",
    )
    generator: Annotated[str, choice("generator", list(_GENERATORS))] | None = Field(
        default=None, description="completion starts with some queens of a random solution."
    )
    placed: Many[Text] = Field(
        default=(),
        description='Queens such as "0,1 3,2"; or, with the generator, how many are placed.',
    )
    count: Positive = Field(
        default=1, description="completion: instances per size and value of placed."
    )
    seed: Seed | None = Field(default=None, description="Overrides the top level's seed.")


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


MODEL = QueensSet
SETS = SetReader(_read, _GENERATORS)
