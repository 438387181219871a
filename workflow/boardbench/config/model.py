"""The config's keys, apart from those of instance sets, which each problem defines.

An editor shows each field's description, through `boardbench schema`.
"""

import re
from abc import abstractmethod
from typing import Annotated, Any, Self

from pydantic import (
    ConfigDict,
    Field,
    GetJsonSchemaHandler,
    field_validator,
    model_validator,
)
from pydantic_core import CoreSchema

from boardbench.config.fields import (
    NUMBER_PATTERN,
    SIZE,
    TEXT,
    ConfigModel,
    Many,
    ManyOrNone,
    Names,
    Parsed,
    Positive,
    Schema,
    Seed,
    Text,
    any_case,
    bracketed,
    choice,
    homes_of,
    misplaced,
    not_a_mapping,
    number,
    numeric,
    one_or_many,
    parse_text,
    single,
    suggesting,
)
from boardbench.config.figure_settings import FORMATS
from boardbench.config.source import ConfigError, at
from boardbench.metrics import METRICS, STATISTICS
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
from boardsearch.plugins.loading import LOAD_SECONDS
from boardsearch.runtime.driver import DEFAULT_SEED
from boardsearch.runtime.run import Limits

_LEAST_MEMORY = 10**6
_WORDS_FOR_NO_LIMIT = ("none", "no", "off", "false", "inf", ".inf", "unlimited")
_TIME: Schema = {
    "type": ["number", "string"],
    "minimum": 0,
    "pattern": f"^ *{NUMBER_PATTERN} *{any_case('ms', 's', 'min', 'h', 'd')}? *$",
    "patternErrorMessage": "Write a time like 10, 500ms, 15min or 2h.",
}
_MEMORY: Schema = {
    "type": ["number", "string"],
    "minimum": _LEAST_MEMORY,
    "pattern": f"^ *{NUMBER_PATTERN} *([kKmMgGtT][iI]?)?[bB]? *$",
    "patternErrorMessage": "Write an amount of memory like 500MB or 2GB.",
}
_INCHES: Schema = {"type": ["string", "array"], "pattern": "[x×]", "minItems": 2, "maxItems": 2}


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


def _maximum(least: int) -> Parsed:
    """Annotates an upper limit. Null means that there is no limit."""
    schema = numeric("integer", least) | {"type": ["integer", "string", "null"]}
    return single(
        lambda value: LARGEST_INTEGER if value is None else parse_integer(value, least), schema
    )


def _plugins(value: object) -> list[Any]:
    if isinstance(value, str) and re.search(r"\.py[, ].*\.py$", value):
        files = [f'"{file}"' for file in re.split(r"(?<=\.py)[, ]+", value)]
        raise InputError(f"{value!r} is not one file; for several, write {bracketed(files)}")
    return value if isinstance(value, list) else [value]


def _size(value: object) -> str:
    return "{}x{}".format(*parse_size(value, 1, 10**7))


def _inches(value: object) -> tuple[float, float]:
    sides = value if isinstance(value, list) else re.split("[x×]", str(value))
    if len(sides) != 2:
        raise InputError(f"{value!r} is not a size; write WIDTHxHEIGHT in inches, like 3.4x2.4")
    return parse_number(sides[0], 1.5, 30), parse_number(sides[1], 1, 30)


Scale = Annotated[str, choice("scale", ["linear", "log"])]
Seconds = Annotated[float, single(parse_seconds, _TIME)]
Budget = Annotated[float, single(_budget, _TIME)]
MetricName = Annotated[str, suggesting(METRICS)]


class LimitsConfig(ConfigModel):
    """The limits on each run. A null value means no limit."""

    home = "under `limits`"

    time: Seconds | None = Field(
        default=10, description="CPU time per run, such as 10, 500ms or 15min."
    )
    memory: Annotated[int, single(_memory, _MEMORY)] | None = Field(
        default=2 * 10**9, description="How much memory a run may add, such as 500MB or 2GB."
    )
    nodes: Positive | None = Field(
        default=None,
        description="The most iterations per run. It cuts off the same runs on any machine.",
    )

    @field_validator("*", mode="before")
    @classmethod
    def _null_for_none(cls, value: object) -> object:
        if value is not None and str(value).lower() in _WORDS_FOR_NO_LIMIT:
            raise InputError(f"for no limit, write null, not {value}")
        return value


class _NullForNoLimits(Parsed):
    """Annotates limits, so that `limits: null` removes all three."""

    def __init__(self) -> None:
        no_limits = dict.fromkeys(LimitsConfig.model_fields)
        super().__init__(lambda value: no_limits if value is None else value)

    def __get_pydantic_json_schema__(self, core: CoreSchema, handler: GetJsonSchemaHandler) -> Any:
        return {"anyOf": [handler(core), {"type": "null"}]}


AllLimits = Annotated[LimitsConfig, _NullForNoLimits()]


class SolverEntry(ConfigModel):
    """A grid of solvers: one for each combination of values. Any further key is a parameter."""

    model_config = ConfigDict(extra="allow")
    home = "in an entry of `solvers`"

    algorithm: Names[Text] = Field(description="The algorithms. `boardbench list` names them all.")
    heuristic: Names[Text] | None = Field(
        default=None,
        description='The heuristics, which may be "max(A, B)". By default, the problem\'s.',
    )
    name: Text | None = Field(default=None, description="Replaces the solver's label.")


class Request(ConfigModel):
    """A figure or a table to make. `size` and `solvers` narrow it to part of the experiment."""

    name: Text = Field(description="The name of its files.")
    kind: Text = Field(description="What it shows.")
    title: Text | None = Field(default=None, description="Replaces its title.")
    size: Annotated[str, single(_size, SIZE)] | None = Field(
        default=None, description="Show only the instances of this size."
    )
    solvers: Many[Text] | None = Field(
        default=None, description="Show only these solvers, by label, name, algorithm or heuristic."
    )
    statistic: Annotated[str, choice("statistic", list(STATISTICS))] = Field(
        default="median", description="How the runs are averaged."
    )

    @property
    @abstractmethod
    def spans_problems(self) -> bool:
        """Whether it shows all of an experiment's problems together."""


class FigureRequest(Request):
    """A figure. Which of its keys apply depends on the kind."""

    x: Text | None = Field(
        default=None, description="For a line, a grouping or a parameter. For a scatter, a solver."
    )
    y: MetricName | None = Field(
        default=None, description="For a line, a metric. For a scatter, a solver."
    )
    hue: Text | None = Field(
        default=None, description="The grouping or parameter that tells lines apart."
    )
    xscale: Scale | None = Field(default=None, description="The scale of the x axis.")
    yscale: Scale | None = Field(default=None, description="The scale of the y axis.")
    panels: Annotated[str, choice("panels", ["problem"])] | None = Field(
        default=None, description="Draw one figure, with a panel for each problem."
    )
    metric: MetricName | None = Field(default=None, description="What is compared.")

    @property
    def spans_problems(self) -> bool:
        return self.panels is not None


class TableRequest(Request):
    """A table. Which of its keys apply depends on the kind."""

    kind: Text = Field(default="metrics", description="What it shows.")
    metrics: Names[MetricName] | None = Field(default=None, description="The metrics to show.")
    metric: MetricName | None = Field(
        default=None, description="The metric, for a kind that shows one."
    )
    group_by: Names[Text] | None = Field(
        default=None, description="Replaces the experiment's group_by."
    )
    rows: Names[Text] | None = Field(
        default=None,
        description="The groupings, parameters or parts of solvers that make the rows.",
    )
    columns: Names[Text] | None = Field(default=None, description="The same for the columns.")

    @property
    def axes(self) -> tuple[str, ...]:
        """What its rows and columns are made of. Only a pivot table has any."""
        return *(self.rows or ()), *(self.columns or ())

    @property
    def spans_problems(self) -> bool:
        return "problem" in self.axes


class ExperimentConfig(ConfigModel):
    """Solvers to compare on some instance sets."""

    home = "in an experiment"

    instances: Many[Text] = Field(description="The names of its instance sets.")
    # The planner parses each entry, since it takes the problem to tell which parameters exist.
    solvers: Many[Any] = Field(description="The solvers to compare.")
    description: Text | None = Field(
        default=None, description="The question that the experiment asks."
    )
    rank_by: MetricName | None = Field(
        default=None, description="The metric that decides the winner."
    )
    baseline: Text | None = Field(
        default=None,
        description="The solver that the others are compared with. By default, the first.",
    )
    group_by: Names[Text] | None = Field(
        default=None, description="What the report groups instances by, such as size, set or depth."
    )
    limits: AllLimits = Field(
        default=LimitsConfig.model_construct(set()), description="Overrides the top level's limits."
    )
    repetitions: Positive = Field(default=1, description="How many times each run is made.")
    timing: Budget | None = Field(default=None, description="Overrides the top level's timing.")
    figures: ManyOrNone[FigureRequest] | None = Field(
        default=None, description="The figures to draw. By default, the report chooses."
    )
    tables: ManyOrNone[TableRequest] | None = Field(
        default=None, description="The tables to make. By default, the report chooses."
    )


class FiguresConfig(ConfigModel):
    """How figures look. None of it affects a run."""

    home = "under the top level's `figures`"

    formats: Many[Annotated[str, choice("format", FORMATS)]] = Field(
        default=FORMATS, description="The file formats of each figure."
    )
    size: Annotated[tuple[float, float], Parsed(_inches, _INCHES)] = Field(
        default=(3.4, 2.3), description="The plot's width and height in inches, such as 3.4x2.3."
    )
    font_scale: Annotated[float, number(0.3, 4)] = Field(
        default=1.0, description="Scales the text; 1 gives 8-point type."
    )
    labels: dict[str, Text] = Field(
        default_factory=dict, description="Maps a solver's label to its name in the report."
    )


class Config(ConfigModel):
    """A boardbench study: sets of instances, and experiments that compare solvers on them."""

    home = "at the top level"

    instance_sets: dict[str, Any] = Field(
        min_length=1, description="Sets of instances, under names of your choice."
    )
    experiments: dict[str, ExperimentConfig] = Field(
        min_length=1, description="Comparisons of solvers, under names of your choice."
    )
    only: Many[Text] | None = Field(
        default=None, description="The experiments to run. By default, all."
    )
    title: Text = Field(default="boardbench report", description="The report's title.")
    seed: Seed = Field(default=DEFAULT_SEED, description="For generators, and for random solvers.")
    results: Annotated[str, Parsed(_folder, TEXT)] = Field(
        default="results", description="The output folder."
    )
    limits: AllLimits = Field(
        default=LimitsConfig.model_construct(set()),
        description="The limits on each run; null for none.",
    )
    plugins: Annotated[tuple[Text, ...], Parsed(_plugins, one_or_many(TEXT, least=0))] = Field(
        default=(), description="Python files to load, or globs of them."
    )
    figures: FiguresConfig = Field(
        default=FiguresConfig.model_construct(set()), description="How figures look."
    )
    timing: Budget | None = Field(
        default=None,
        description="The CPU time for timing each experiment's solvers in turns; 0 for none.",
    )
    shard_size: Positive | None = Field(default=None, description="Instances per job.")
    setup_time: Seconds | None = Field(
        default=3600.0, description="How long a solver with a plug-in may take to set up."
    )
    load_time: Seconds | None = Field(
        default=LOAD_SECONDS, description="How long a plug-in that a glob matches may take to load."
    )
    max_solutions: Annotated[int, _maximum(0)] = Field(
        default=1_000_000, description="How many solutions of `task: all` are saved."
    )
    max_jobs: Annotated[int, _maximum(1)] = Field(
        default=100_000, description="A config that needs more jobs is refused."
    )
    max_rows: Annotated[int, _maximum(1)] = Field(
        default=20_000_000, description="A config that needs more rows of results is refused."
    )

    @model_validator(mode="before")
    @classmethod
    def _named_mappings(cls, given: Any) -> Any:
        """Refuse a key that a wrong indent has put among the names of sets or of experiments."""
        for section, required in (("instance_sets", "problem"), ("experiments", "solvers")):
            named = given.get(section)
            if not isinstance(named, dict):
                continue
            for name, value in named.items():
                if isinstance(value, dict) and required in value:
                    continue
                with at(section, name):
                    if homes := homes_of(name):
                        raise misplaced(name, homes)
                    # An empty set is left to the planner, since the oldest results have one.
                    if section == "instance_sets" and not isinstance(value, dict | None):
                        raise InputError(not_a_mapping(value, required))
        return given

    @model_validator(mode="after")
    def _sets_in_brackets(self) -> Self:
        """Refuse the names of several sets with no brackets around them."""
        for name, experiment in self.experiments.items():
            written = experiment.instances[0]
            names = re.split(r"\s*,\s*", written)
            if written not in self.instance_sets and set(names) <= self.instance_sets.keys():
                raise ConfigError(
                    ("experiments", name, "instances"),
                    f"{written!r} is not one set; for several, write {bracketed(names)}",
                )
        return self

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
