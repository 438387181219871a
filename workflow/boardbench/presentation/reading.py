"""Reads a results folder into sections. It needs the Parquet files and nothing else."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import pandas as pd

from boardbench.config.figure_settings import FigureSettings
from boardbench.config.model import Config, ExperimentConfig
from boardbench.config.source import Source, at
from boardbench.contract import Recorder
from boardbench.planning.views import Scope, View, check_labels, views_of
from boardbench.presentation.naming import display_names
from boardbench.presentation.section import Section, scope_of
from boardbench.presentation.timings import StoredTimings
from boardbench.store import format
from boardbench.store.descriptions import Experiment
from boardbench.store.layout import Layout
from boardsearch.base.errors import InputError
from boardsearch.core.components import TUNED
from boardsearch.core.result import Status

_TEXT = ["experiment", "problem", "instance_set", "solver", "task", "status", "cpu"]
_NUMBERS = [
    "path_length",
    "path_cost",
    "initial_estimate",
    "optimal_cost",
    "optimal_length",
    "peak_memory_bytes",
    "setup_seconds",
]
_SMALL_INTEGERS = ["rows", "cols", "size", "repetition", "threads"]
_OTHERS = [
    "instance",
    "instance_key",
    "compiled",
    "tuned",
    "verified",
    "cpu_seconds",
    "wall_seconds",
]
_RENAMED = {
    "initial_estimate": "initial_h",
    "optimal_length": "depth",
    "instance_set": "set",
    "peak_memory_bytes": "memory",
    "setup_seconds": "setup",
}


class StoredStudy:
    """The stored runs, and the config that says how to show them: by default the stored config.

    What was run, and under which limits, is always taken from the files if they record it.
    """

    def __init__(self, layout: Layout, source: Source | None = None) -> None:
        self.layout = layout
        file = format.open_results(layout.runs, format.RUNS.names)
        format.open_results(layout.instances, format.instance_schema().names)
        self.rows: int = file.metadata.num_rows
        self.facts = format.facts_of(file)
        self.alerts = list(self.facts.alerts)
        self.notes = list(self.facts.notes)
        self._timings = StoredTimings(layout, self.facts.plan)
        stored = self.facts.experiments
        ran_with = self.facts.config if self.facts.config_is_recorded else None
        self.source = source or Source(self.facts.config, {(): str(layout.runs)})
        with self.source.explaining():
            self.config = Config.parse(self.source.values)
            chosen = self.config.chosen()
        self.settings = FigureSettings(**dict(self.config.figures))
        by_name = {experiment.name: experiment for experiment in stored}
        self.experiments = [by_name[name] for name in self.config.experiments if name in by_name]
        if not self.experiments:
            raise InputError(
                f"{layout.runs} has none of the config's experiments, but {', '.join(by_name)}"
            )
        with self.source.explaining():
            labels = [label for experiment in stored for label in experiment.labels]
            label_notes = check_labels(self.settings.labels, labels)
        if not self.config.only:
            self.notes += [note for note in label_notes if note not in self.notes]
        self.ran_with = Config.parse(ran_with) if ran_with else None
        self.has_its_own_config = self.source.values == ran_with
        if source:
            self._compare(by_name, chosen)

    def _compare(
        self, stored: Mapping[str, Experiment], chosen: Mapping[str, ExperimentConfig]
    ) -> None:
        """Note where the config differs from the stored runs, and fill in unrecorded limits."""
        for name in chosen:
            if name not in stored:
                self.notes.append(f"The experiment {name} has no stored runs, so it is not shown.")
        for name in stored:
            if name not in self.config.experiments:
                self.notes.append(
                    f"The stored experiment {name} is not in the config, so it is not shown."
                )
        for place, experiment in enumerate(self.experiments):
            name = experiment.name
            if not self.ran_with:
                limits = self.config.limits_of(self.config.experiments[name])
                self.experiments[place] = replace(experiment, limits=limits)
            elif _what_runs(self.ran_with, name) != _what_runs(self.config, name):
                self.alerts.append(
                    f"The config of {name} has changed since it was run. This report shows the "
                    "stored runs, with the limits that they had; run the workflow to update them."
                )

    def sections(self) -> Iterator[Section]:
        """Yield a section for each experiment, or for each problem if an experiment has several."""
        runs = _read_runs(self.layout)
        for experiment in self.experiments:
            chosen = runs.experiment == experiment.name
            parts = {}
            for problem in runs.problem[chosen].unique():
                own = runs[chosen & (runs.problem == problem)]
                own = own.drop(columns=["experiment", "problem"])
                own = _with_groupings(own, experiment.recorder(problem), self.layout)
                parts[problem] = _with_sizes(own)
            scopes = [scope_of(experiment, problem, own) for problem, own in parts.items()]
            with self.source.explaining(), at("experiments", experiment.name):
                views = views_of(self.config.experiments[experiment.name], scopes)
            for scope, view in zip(scopes, views, strict=True):
                title = experiment.name
                if len(scopes) > 1:
                    title += f" ({scope.problem})"
                yield self._section(title, experiment, scope, view, parts.pop(scope.problem))

    def _section(
        self, title: str, experiment: Experiment, scope: Scope, view: View, runs: pd.DataFrame
    ) -> Section:
        compiled = runs.compiled.groupby(runs.solver, observed=True).agg(["any", "all"])
        gave_no_path = (runs.status == Status.SOLVED) & runs.path_cost.notna()
        gave_no_path &= ~runs.pop("verified")
        unverified = set(runs.solver[gave_no_path].unique())
        ran_tuned = set(runs.solver[runs.tuned].unique())
        renamed = self.settings.labels
        solvers = {}
        for info in scope.solvers:
            if info.params.get(TUNED.name) and info.label not in ran_tuned:
                info = replace(info, idle=(TUNED.name,))
            key = renamed.get(info.label, info.label)
            # A whole solver's program is not started for an instance that needs no search.
            if not compiled.loc[info.label, "any" if info.opaque else "all"]:
                key += " [Python]"
            solvers[key] = info
        keys = {info.label: key for key, info in solvers.items()}
        runs["solver"] = runs.solver.cat.set_categories(list(keys), ordered=True)
        runs["solver"] = runs.solver.cat.rename_categories(keys)
        runs["set"] = runs["set"].cat.set_categories(list(runs["set"].unique()), ordered=True)
        failed = [
            key
            for label, key in keys.items()
            if (experiment.name, label) in self.facts.failed_audit
        ]
        return Section(
            title=title,
            experiment=experiment,
            view=view,
            problem=scope.problem,
            runs=runs,
            solvers=solvers,
            plain_names=display_names(solvers, renamed),
            failed_audit=failed,
            turns=self._timings.turns_of(experiment.name, scope.problem, runs, keys),
            layout=self.layout,
            unverified=[key for label, key in keys.items() if label in unverified],
        )


def _read_runs(layout: Layout) -> pd.DataFrame:
    """The columns of runs.parquet that analysis needs, with a section's names and types."""
    numbers = [*format.counter_columns(format.open_file(layout.runs)), *_NUMBERS]
    table = format.read(layout.runs, [*_TEXT, *numbers, *_SMALL_INTEGERS, *_OTHERS], _TEXT)
    runs = table.to_pandas(self_destruct=True)
    del table
    runs["time"] = runs.pop("cpu_seconds").where(runs.threads == 1, runs.pop("wall_seconds"))
    dtypes = dict.fromkeys(numbers, float) | dict.fromkeys(_SMALL_INTEGERS, "int32")
    runs = runs.fillna(dict.fromkeys(_SMALL_INTEGERS, 0)).astype(dtypes)
    runs["tuned"] = runs.tuned.eq(True)
    runs["verified"] = runs.verified.eq(True)
    return runs.rename(columns=_RENAMED)


def _what_runs(config: Config, name: str) -> object:
    """The parts of a config that decide an experiment's runs, for comparing two configs."""
    given = config.experiments[name]
    sets = [config.instance_sets.get(set_name) for set_name in given.instances]
    return sets, given.solvers, given.repetitions, config.limits_of(given), config.seed


def _with_groupings(runs: pd.DataFrame, recorder: Recorder, layout: Layout) -> pd.DataFrame:
    """Add `instance_row` and the problem's groupings and settings, from instances.parquet."""
    sources = {key: key for key in recorder.groupings if key not in runs}
    sources |= {f"chosen_{key}": key for key in recorder.settings}
    columns = ["instance_set", "instance", *dict.fromkeys(sources.values())]
    instances = format.read(layout.instances, columns).to_pandas()
    instances = instances.rename(columns={"instance_set": "set"}).set_index(["set", "instance"])
    found = instances.index.get_indexer(pd.MultiIndex.from_frame(runs[["set", "instance"]]))
    if (found < 0).any():
        raise InputError(
            f"{layout.instances} lacks instances of {layout.runs}; they are not a pair"
        )
    runs["instance"] = pd.Categorical(instances.index.get_level_values(1)).take(found)
    runs["instance_row"] = found.astype("int32")
    for column, source in sources.items():
        values = instances[source]
        if pd.api.types.infer_dtype(values) == "boolean":
            values = values.map({False: "false", True: "true"})
        if not pd.api.types.is_numeric_dtype(values):
            natural = sorted(values.dropna().unique(), key=_natural_order)
            values = values.astype(pd.CategoricalDtype(natural, ordered=True))
        runs[column] = values.array.take(found)
    return runs


def _natural_order(text: str) -> list[tuple[int, str]]:
    """A sort key that puts "2,9" before "2,10"."""
    return [(len(part), part) for part in text.split(",")]


def _with_sizes(runs: pd.DataFrame) -> pd.DataFrame:
    """Name the sizes, in rising order. A problem without a board has 0 rows and a stored `size`."""
    area = runs.rows.astype("int64") * runs.cols
    grouped = runs.groupby([area, "rows", "cols", "size"])
    names = [
        f"{rows}x{cols}" if rows else str(size) for _, rows, cols, size in grouped.size().index
    ]
    return runs.assign(size=pd.Categorical.from_codes(grouped.ngroup(), names, ordered=True))
