"""Reads the stored runs into sections."""

from collections.abc import Iterator

import pandas as pd

from boardbench.contract import recorder_of
from boardbench.planning.plan import Experiment, Plan
from boardbench.presentation.section import Section
from boardbench.store import format
from boardbench.store.layout import Layout

_TEXT = ["experiment", "problem", "instance_set", "solver", "task", "status", "cpu"]
_NUMBERS = [
    *("iterations", "expanded", "generated", "backtracks", "path_length", "initial_h"),
    *("optimal_length", "peak_memory_bytes", "reference_seconds"),
]
_SMALL = ["rows", "cols", "repetition", "threads"]
_OTHERS = ["instance", "instance_key", "compiled", "cpu_seconds", "wall_seconds"]
_RENAMED = {
    "optimal_length": "depth",
    "instance_set": "set",
    "peak_memory_bytes": "memory",
    "reference_seconds": "reference",
}


def read_sections(plan: Plan, layout: Layout) -> Iterator[Section]:
    """A section for each experiment, or one for each problem of an experiment that mixes them."""
    table = format.read(layout.runs, [*_TEXT, *_NUMBERS, *_SMALL, *_OTHERS], _TEXT)
    runs = table.to_pandas(self_destruct=True)
    del table
    runs["time"] = runs.pop("cpu_seconds").where(runs.threads == 1, runs.pop("wall_seconds"))
    runs = runs.astype(dict.fromkeys(_NUMBERS, float) | dict.fromkeys(_SMALL, "int32"))
    runs = runs.rename(columns=_RENAMED)
    for experiment in plan.experiments:
        chosen = runs.experiment == experiment.name
        problems = list(runs.problem[chosen].unique())
        for problem in problems:
            own = runs[chosen & (runs.problem == problem)].drop(columns=["experiment", "problem"])
            own = _with_sizes(_with_groupings(own, problem, layout))
            shown = _shown_labels(own, experiment, plan)
            own["solver"] = own.solver.cat.set_categories(
                list(shown), ordered=True
            ).cat.rename_categories(shown)
            own["set"] = own["set"].cat.set_categories(list(own["set"].unique()), ordered=True)
            infos = {info.label: info for info in experiment.solvers if info.problem == problem}
            solvers = {name: infos[label] for label, name in shown.items()}
            baseline = shown.get(experiment.baseline, next(iter(solvers)))
            title = experiment.name + (f" ({problem})" if len(problems) > 1 else "")
            yield Section(title, experiment, problem, own, solvers, baseline, layout)


def _shown_labels(runs: pd.DataFrame, experiment: Experiment, plan: Plan) -> dict[str, str]:
    present, slow = set(runs.solver.unique()), set(runs.solver[~runs.compiled].unique())
    return {
        label: plan.figures.labels.get(label, label) + (" [Python]" if label in slow else "")
        for label in experiment.labels
        if label in present
    }


def _with_groupings(runs: pd.DataFrame, problem: str, layout: Layout) -> pd.DataFrame:
    recorder = recorder_of(problem)
    sources = {key: key for key in recorder.groupings if key not in runs}
    sources |= {f"chosen_{key}": key for key in recorder.settings}
    columns = ["instance_set", "instance", *dict.fromkeys(sources.values())]
    instances = format.read(layout.instances, columns).to_pandas()
    instances = instances.rename(columns={"instance_set": "set"}).set_index(["set", "instance"])
    found = instances.index.get_indexer(pd.MultiIndex.from_frame(runs[["set", "instance"]]))
    for column, source in sources.items():
        values = instances[source]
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
