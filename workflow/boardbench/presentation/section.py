"""One experiment's runs on one problem, ready for analysis."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.parquet as pq

from boardbench.analysis.metrics import COSTS, Metric
from boardbench.analysis.reduction import commonly_solved, per_instance
from boardbench.contract import recorder_of
from boardbench.planning.plan import Experiment, Plan
from boardbench.store import format
from boardbench.store.layout import Layout
from boardsearch.notation import format_bytes

_TEXT = ["experiment", "problem", "instance_set", "solver", "task", "status", "cpu"]
_COUNTS = ["iterations", "generated", "path_length", "initial_h", "optimal_length"]
_OTHERS = ["instance", "instance_key", "rows", "cols", "repetition", "compiled", "threads"]


@dataclass
class Section:
    """`runs` has a row for each run; its index is the row number in runs.parquet.

    Beside the stored columns it has `set`, `size`, `depth` (the optimal length), `time` and the
    problem's groupings. Solvers carry the labels that the report shows.
    """

    title: str
    experiment: Experiment
    problem: str
    runs: pd.DataFrame
    baseline: str
    seed: int
    layout: Layout
    _reduced: dict[tuple[str, ...], pd.DataFrame] = field(default_factory=dict)

    @property
    def solvers(self) -> list[str]:
        """In the config's order."""
        return list(self.runs.solver.cat.categories)

    @property
    def by(self) -> list[str]:
        """The experiment's groupings that this problem has."""
        return [key for key in self.experiment.group_by if key in self.runs]

    @property
    def metrics(self) -> list[Metric]:
        """The costs that some solver here reports."""
        return [metric for metric in COSTS if self.runs[metric.name].notna().any()]

    @property
    def conditions(self) -> str:
        """The limits, as a sentence for a caption."""
        limits, repetitions = self.experiment.limits, self.experiment.repetitions
        parts = [f"{limits.time:g} s of CPU time"] if limits.time else []
        parts += [format_bytes(limits.memory)] if limits.memory else []
        parts += [f"{limits.nodes:,} iterations"] if limits.nodes else []
        text = f"Limits per run: {', '.join(parts) or 'none'}."
        text += " With several threads, time is wall time." if self.runs.threads.max() > 1 else ""
        return text + (
            f" Each value is a median of {repetitions} repetitions." if repetitions > 1 else ""
        )

    def reduced(self, *by: str) -> pd.DataFrame:
        """`per_instance` for a grouping, with the column `common` from `commonly_solved`."""
        if by not in self._reduced:
            self._reduced = {
                key: kept for key, kept in self._reduced.items() if key in ((), ("size",))
            }
            frame = per_instance(self.runs, by, self.experiment.limits.time)
            self._reduced[by] = frame.assign(common=commonly_solved(frame))
        return self._reduced[by]

    def solution(self, row: int) -> list[int] | None:
        """The solution of a run, by its index."""
        solution: list[int] | None = _cell(format.open_file(self.layout.runs), "solution", row)
        return solution

    def instance_value(self, row: int, column: str) -> Any:
        """A column of instances.parquet, for a run."""
        file = format.open_file(self.layout.instances)
        keys = file.read(["instance_key"])[0].to_numpy()
        return _cell(file, column, int(np.argmax(keys == self.runs.instance_key[row])))


def _cell(file: pq.ParquetFile, column: str, row: int) -> Any:
    group = 0
    while row >= file.metadata.row_group(group).num_rows:
        row -= file.metadata.row_group(group).num_rows
        group += 1
    return file.read_row_group(group, [column])[0][row].as_py()


def read_sections(plan: Plan, layout: Layout) -> Iterator[Section]:
    """A section for each experiment, or one for each problem of an experiment that mixes them."""
    columns = [*_TEXT, *_COUNTS, *_OTHERS, "cpu_seconds", "wall_seconds"]
    runs = (
        pq.ParquetFile(layout.runs, read_dictionary=_TEXT)
        .read(columns)
        .to_pandas(self_destruct=True)
    )
    runs["time"] = runs.pop("cpu_seconds").where(runs.threads == 1, runs.pop("wall_seconds"))
    runs = runs.astype(
        dict.fromkeys(_COUNTS, float)
        | dict.fromkeys(["rows", "cols", "repetition", "threads"], "int32")
    )
    runs = runs.rename(columns={"optimal_length": "depth", "instance_set": "set"})
    for experiment in plan.experiments:
        chosen = runs.experiment == experiment.name
        problems = list(runs.problem[chosen].unique())
        for problem in problems:
            own = runs[chosen & (runs.problem == problem)].drop(columns=["experiment", "problem"])
            own = _with_sizes(_with_groupings(own, problem, layout))
            shown = _shown_labels(own, experiment.labels, plan)
            own["solver"] = own.solver.cat.set_categories(
                list(shown), ordered=True
            ).cat.rename_categories(shown)
            own["set"] = own["set"].cat.set_categories(list(own["set"].unique()), ordered=True)
            baseline = shown.get(experiment.baseline, next(iter(shown.values())))
            title = experiment.name + (f" ({problem})" if len(problems) > 1 else "")
            yield Section(title, experiment, problem, own, baseline, plan.seeds["config"], layout)


def _shown_labels(runs: pd.DataFrame, labels: Sequence[str], plan: Plan) -> dict[str, str]:
    present, slow = set(runs.solver.unique()), set(runs.solver[~runs.compiled].unique())
    return {
        label: plan.figures.labels.get(label, label) + (" [Python]" if label in slow else "")
        for label in labels
        if label in present
    }


def _with_groupings(runs: pd.DataFrame, problem: str, layout: Layout) -> pd.DataFrame:
    columns = [key for key in recorder_of(problem).groupings if key not in runs]
    instances = format.read(layout.instances, ["instance_set", "instance", *columns]).to_pandas()
    instances = instances.rename(columns={"instance_set": "set"}).set_index(["set", "instance"])
    found = instances.index.get_indexer(pd.MultiIndex.from_frame(runs[["set", "instance"]]))
    for column in columns:
        values = instances[column]
        if not pd.api.types.is_numeric_dtype(values):
            natural = sorted(
                values.dropna().unique(),
                key=lambda text: [(len(part), part) for part in text.split(",")],
            )
            values = values.astype(pd.CategoricalDtype(natural, ordered=True))
        runs[column] = values.array.take(found)
    return runs


def _with_sizes(runs: pd.DataFrame) -> pd.DataFrame:
    grouped = runs.groupby([runs.rows.astype("int64") * runs.cols, "rows", "cols"])
    names = [f"{rows}x{cols}" for _, rows, cols in grouped.size().index]
    return runs.assign(size=pd.Categorical.from_codes(grouped.ngroup(), names, ordered=True))
