"""Knight instance sets in the config."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import islice, product
from typing import Annotated, Any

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
    as_list,
    choice,
    one_or_many,
    single,
)
from boardbench.config.source import at
from boardbench.contract import Series, SetContents, SetReader
from boardbench.problems.listed import check_source, file_set
from boardsearch.base.notation import check_on_board, parse_size, parse_square
from boardsearch.cache.fingerprint import code_digest
from boardsearch.core.problem import Problem
from boardsearch.knight import generators
from boardsearch.knight.files import read_with_notes
from boardsearch.knight.instance import DEFAULT_ORDER, LARGEST_SIDE, TASKS, Tour, parse_order


class SampleSetting(ConfigModel):
    """`{sample: K}`."""

    sample: Positive = Field(description="How many to draw at random.")


@dataclass(frozen=True)
class Selection:
    """A choice of starts or orders: the `listed` values, or else a `sample`, or else all values."""

    listed: tuple[Any, ...] = ()
    sample: int | None = None

    def count(self, of: int) -> int:
        """How many values are selected, if there are `of` values to choose from."""
        return len(self.listed) or min(self.sample or of, of)


def _selection(parse: Callable[[object], Any]) -> Parsed:
    """Annotates a `Selection` of the values that `parse` takes."""

    def select(value: object) -> Selection:
        if value == "all":
            return Selection()
        if isinstance(value, dict):
            return Selection(sample=SampleSetting.parse(value).sample)
        return Selection(tuple(sorted(set(map(parse, as_list(value))))))

    listed = one_or_many({"type": ["string", "integer", "array"], "examples": ["all"]})
    return Parsed(select, {"anyOf": [listed, SampleSetting.model_json_schema()]})


Size = Annotated[tuple[int, int], single(lambda value: parse_size(value, 1, LARGEST_SIDE), SIZE)]


class KnightSet(ConfigModel):
    """Every size × start × order; or a file."""

    home = "in an instance set"

    sizes: Many[Size] = Field(default=(), description="The boards' sizes, each N or RxC.")
    file: Text | None = Field(default=None, description="A table of instances, in place of sizes.")
    first: Positive | None = Field(default=None, description="Take only the file's first N rows.")
    starts: Annotated[Any, _selection(parse_square)] = Field(
        default=Selection(((0, 0),)),
        description='Squares such as "0,0" (the default), all, or {sample: K}.',
    )
    orders: Annotated[Any, _selection(parse_order)] = Field(
        default=Selection((DEFAULT_ORDER,)),
        description="Move orders such as 12345678 (the default), all, or {sample: K}.",
    )
    closed: Flag = Field(
        default=False, description="Whether the tour must end one move from its start."
    )
    task: Annotated[str, choice("task", TASKS)] = Field(
        default="first", description="Find the first tour, or count the tours."
    )
    seed: Seed | None = Field(default=None, description="Overrides the top level's seed.")


def _read(problem: Problem, given: Mapping[str, Any], seed: int) -> SetContents:
    config = KnightSet.parse(given)
    check_source(config, ("closed", "task"))
    if config.file:
        with at("file"):
            reading = read_with_notes(config.file, closed=config.closed, task=config.task)
        return file_set(reading, config.first)
    starts = config.starts
    orders = config.orders
    parts = []
    recorded = {}
    if starts.sample or orders.sample:
        recorded["seed"] = seed if config.seed is None else config.seed
    for rows, cols in sorted(set(config.sizes)):
        with at("starts"):
            for start in starts.listed:
                check_on_board(start, rows, cols, "the start")
        example = Tour(rows, cols, closed=config.closed, task=config.task)
        count = starts.count(rows * cols) * orders.count(generators.ORDER_COUNT)
        make = partial(_tours, example, starts, orders, recorded.get("seed", 0))
        recipe = (code_digest(generators.__name__), example.setting, starts, orders, recorded)
        parts.append(Series(example, count, make, recipe, recorded))
    return SetContents(parts)


def _tours(
    example: Tour, starts: Selection, orders: Selection, seed: int, first: int
) -> Iterator[Tour]:
    rows = example.rows
    cols = example.cols
    squares = starts.listed or generators.starts(rows, cols, starts.sample, seed)
    pairs = product(squares, orders.listed or generators.orders(orders.sample, seed))
    for start, order in islice(pairs, first, None):
        yield Tour(rows, cols, start, order, example.closed, example.task)


MODEL = KnightSet
SETS = SetReader(_read, {})
