"""The config's keys, apart from those of instance sets, which each problem defines."""

import re
from abc import abstractmethod
from typing import Annotated, Any

from pydantic import ConfigDict, Field

from boardbench.config.fields import (
    ConfigModel,
    Many,
    Positive,
    Seed,
    Text,
    as_list,
    parse_text,
    parsed,
)
from boardbench.config.figure_settings import FORMATS
from boardbench.config.source import at
from boardbench.metrics import STATISTICS
from boardsearch.base.errors import InputError, unknown
from boardsearch.base.notation import (
    LARGEST_INTEGER,
    parse_bytes,
    parse_integer,
    parse_number,
    parse_path,
    parse_seconds,
    parse_size,
)
from boardsearch.core.components import one_of
from boardsearch.runtime.driver import DEFAULT_SEED
from boardsearch.runtime.run import Limits

_LEAST_MEMORY = 10**6


def _memory(value: object) -> int:
    amount = parse_bytes(value)
    if amount < _LEAST_MEMORY:
        raise InputError(f"{value} is {amount:,} bytes; give at least 1MB, with its unit")
    return amount


def _budget(value: object) -> float:
    """Parse the CPU time for timing in turns. 0 means that there is no timing."""
    if re.fullmatch(r"0+(\.0*)?\s*(ms|s|min|h|d)?", str(value).strip()):
        return 0.0
    try:
        return parse_seconds(value)
    except InputError:
        raise InputError(
            f"{value!r} is not a CPU time; write it like 10s or 2min, or 0 for no timing in turns"
        ) from None


def _folder(value: object) -> str:
    folder = parse_text(value)
    if re.search(r"[{}\n]", folder):
        raise InputError("Snakemake cannot use a path with braces or a line break in it")
    return str(parse_path(folder))


def _maximum(value: object, least: int = 1) -> int:
    """Parse an upper limit. Null means that there is no limit."""
    return LARGEST_INTEGER if value is None else parse_integer(value, least)


def _size(value: object) -> str:
    return "{}x{}".format(*parse_size(value, 1, 10**7))


def _inches(value: object) -> tuple[float, float]:
    sides = value if isinstance(value, list) else re.split("[x×]", str(value))
    if len(sides) != 2:
        raise InputError(f"{value!r} is not a size; write WIDTHxHEIGHT in inches, like 3.4x2.4")
    return parse_number(sides[0], 1.5, 30), parse_number(sides[1], 1, 30)


Scale = Annotated[str, parsed(one_of("scale", ["linear", "log"]))]
Budget = Annotated[float, parsed(_budget)]


class LimitsConfig(ConfigModel):
    """The limits on each run. A null value means no limit."""

    time: Annotated[float, parsed(parse_seconds)] | None = 10
    memory: Annotated[int, parsed(_memory)] | None = 2 * 10**9
    nodes: Positive | None = None


# `limits: null` removes all three limits.
AllLimits = Annotated[
    LimitsConfig,
    parsed(lambda value: dict.fromkeys(LimitsConfig.model_fields) if value is None else value),
]


class SolverEntry(ConfigModel):
    """A grid of solvers. Any further key is a parameter."""

    model_config = ConfigDict(extra="allow")

    algorithm: Many[Text]
    heuristic: Many[Text] | None = None
    name: Text | None = None


class Request(ConfigModel):
    """A figure or a table to make. `size` and `solvers` narrow it to part of the experiment."""

    name: Text
    kind: Text
    title: Text | None = None
    size: Annotated[str, parsed(_size)] | None = None
    solvers: Many[Text] | None = None
    statistic: Annotated[str, parsed(one_of("statistic", list(STATISTICS)))] = "median"

    @property
    @abstractmethod
    def spans_problems(self) -> bool:
        """Whether it shows all of an experiment's problems together."""


class FigureRequest(Request):
    """Which of these keys apply depends on the kind."""

    x: Text | None = None
    y: Text | None = None
    hue: Text | None = None
    xscale: Scale | None = None
    yscale: Scale | None = None
    panels: Annotated[str, parsed(one_of("panels", ["problem"]))] | None = None
    metric: Text | None = None

    @property
    def spans_problems(self) -> bool:
        return self.panels is not None


class TableRequest(Request):
    """Which of these keys apply depends on the kind."""

    kind: Text = "metrics"
    metrics: Many[Text] | None = None
    metric: Text | None = None
    group_by: Many[Text] | None = None
    rows: Many[Text] | None = None
    columns: Many[Text] | None = None

    @property
    def axes(self) -> tuple[str, ...]:
        """What its rows and columns are made of. Only a pivot table has any."""
        return *(self.rows or ()), *(self.columns or ())

    @property
    def spans_problems(self) -> bool:
        return "problem" in self.axes


def _requests(value: object) -> list[Any]:
    """Parse a list of figure or table requests. Unlike other lists, it may be empty."""
    return [] if value == [] else as_list(value)


class ExperimentConfig(ConfigModel):
    """Solvers to compare on some instance sets."""

    instances: Many[Text]
    solvers: Many[Any]
    description: Text | None = None
    rank_by: Text | None = None
    baseline: Text | None = None
    group_by: Many[Text] | None = None
    limits: AllLimits = LimitsConfig.model_construct(set())
    repetitions: Positive = 1
    timing: Budget | None = None
    figures: Annotated[tuple[FigureRequest, ...], parsed(_requests)] | None = None
    tables: Annotated[tuple[TableRequest, ...], parsed(_requests)] | None = None


class FiguresConfig(ConfigModel):
    """How figures look. None of it affects a run."""

    formats: Many[Annotated[str, parsed(one_of("format", FORMATS))]] = FORMATS
    size: Annotated[tuple[float, float], parsed(_inches)] = (3.4, 2.3)
    font_scale: Annotated[float, parsed(lambda value: parse_number(value, 0.3, 4))] = 1.0
    labels: dict[str, Text] = Field(default_factory=dict)


class Config(ConfigModel):
    """A study. config/README.md describes each key."""

    instance_sets: Annotated[dict[str, Any], Field(min_length=1)]
    experiments: Annotated[dict[str, ExperimentConfig], Field(min_length=1)]
    only: Many[Text] | None = None
    title: Text = "boardbench report"
    seed: Seed = DEFAULT_SEED
    results: Annotated[str, parsed(_folder)] = "results"
    limits: AllLimits = LimitsConfig.model_construct(set())
    plugins: Annotated[tuple[Text, ...], parsed(lambda v: v if isinstance(v, list) else [v])] = ()
    figures: FiguresConfig = FiguresConfig.model_construct(set())
    timing: Budget | None = None
    shard_size: Positive | None = None
    setup_time: Annotated[float, parsed(parse_seconds)] | None = 3600.0
    max_solutions: Annotated[int, parsed(lambda value: _maximum(value, least=0))] = 1_000_000
    max_jobs: Annotated[int, parsed(_maximum)] = 100_000
    max_rows: Annotated[int, parsed(_maximum)] = 20_000_000

    def chosen(self) -> dict[str, ExperimentConfig]:
        """The experiments that `only` names, or all if it is not set, in the config's order."""
        names = []
        for written in self.only or self.experiments:
            if written in self.experiments:
                names.append(written)
            else:
                names += [name.strip() for name in written.split(",")]
        for name in names:
            if name not in self.experiments:
                with at("only"):
                    raise unknown("experiment", name, self.experiments)
        return {name: given for name, given in self.experiments.items() if name in names}

    def limits_of(self, experiment: ExperimentConfig) -> Limits:
        """An experiment's limits: its own where it sets them, and otherwise the top-level ones."""
        overrides = experiment.limits.model_dump(exclude_unset=True)
        return Limits(**(dict(self.limits) | overrides))
