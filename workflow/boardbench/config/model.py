"""The config's keys, apart from those of instance sets, which each problem defines."""

import re
from typing import Annotated, Any

from pydantic import ConfigDict, Field

from boardbench.config.fields import Many, Positive, Section, Seed, Text, Whole, parse_text, parsed
from boardbench.config.figure_settings import FORMATS
from boardbench.metrics import METRICS
from boardsearch.driver import DEFAULT_SEED
from boardsearch.errors import InputError
from boardsearch.notation import parse_bytes, parse_number, parse_seconds
from boardsearch.parts import one_of

_LEAST_MEMORY = 10**6


def _memory(value: object) -> int:
    if (amount := parse_bytes(value)) < _LEAST_MEMORY:
        raise InputError(f"{value} is {amount:,} bytes; give at least 1MB, with its unit")
    return amount


def _folder(value: object) -> str:
    if re.search(r"[{}\n]", folder := parse_text(value)):
        raise InputError("Snakemake cannot use a path with braces or a line break in it")
    return folder


def _inches(value: object) -> tuple[float, float]:
    sides = value if isinstance(value, list) else re.split("[x×]", str(value))
    if len(sides) != 2:
        raise InputError(f"{value!r} is not a size; write WIDTHxHEIGHT in inches, like 3.4x2.4")
    return parse_number(sides[0], 1.5, 30), parse_number(sides[1], 1, 30)


MetricName = Annotated[str, parsed(one_of("metric", list(METRICS)))]


class LimitsConfig(Section):
    """Null lifts a limit."""

    time: Annotated[float, parsed(parse_seconds)] | None = 10
    memory: Annotated[int, parsed(_memory)] | None = 2 * 10**9
    nodes: Positive | None = None


class SolverEntry(Section):
    """A grid of solvers. Any further key is a parameter."""

    model_config = ConfigDict(extra="allow")

    algorithm: Many[Text]
    heuristic: Many[Text] | None = None
    name: Text | None = None


class ExperimentConfig(Section):
    """Solvers to compare on some instance sets."""

    instances: Many[Text]
    solvers: Many[Any]
    description: Text | None = None
    rank_by: MetricName | None = None
    baseline: Text | None = None
    group_by: Many[Text] = ("size",)
    limits: LimitsConfig = LimitsConfig.model_construct(set())
    repetitions: Positive = 1


class FiguresConfig(Section):
    """How figures look. None of it affects a run."""

    formats: Many[Annotated[str, parsed(one_of("format", FORMATS))]] = FORMATS
    size: Annotated[tuple[float, float], parsed(_inches)] = (3.4, 2.3)
    font_scale: Annotated[float, parsed(lambda value: parse_number(value, 0.3, 4))] = 1.0
    labels: dict[str, Text] = Field(default_factory=dict)


class Config(Section):
    """A study. config/README.md describes each key."""

    instance_sets: Annotated[dict[str, Any], Field(min_length=1)]
    experiments: Annotated[dict[str, ExperimentConfig], Field(min_length=1)]
    title: Text = "boardbench report"
    seed: Seed = DEFAULT_SEED
    results: Annotated[str, parsed(_folder)] = "results"
    limits: LimitsConfig = LimitsConfig.model_construct(set())
    plugins: Annotated[tuple[Text, ...], parsed(lambda v: v if isinstance(v, list) else [v])] = ()
    figures: FiguresConfig = FiguresConfig.model_construct(set())
    shard_size: Positive | None = None
    setup_time: Annotated[float, parsed(parse_seconds)] = 3600
    max_solutions: Whole = 1_000_000
    max_jobs: Positive = 100_000
    max_rows: Positive = 20_000_000
