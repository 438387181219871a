"""One experiment's runs on one problem, ready for analysis."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pandas as pd
import pyarrow.parquet as pq

from boardbench.analysis import ranking
from boardbench.analysis.comparison import Group, groups_of
from boardbench.analysis.inference import FEWEST_PAIRS
from boardbench.analysis.machine import Machine
from boardbench.analysis.reduction import common_instances, per_instance
from boardbench.contract import recorder_of
from boardbench.metrics import COSTS, EXPANDED, ITERATIONS, METRICS, TIME, Metric
from boardbench.planning.plan import Experiment, SolverInfo
from boardbench.presentation.wording import factor, label, listed, percent
from boardbench.store import format
from boardbench.store.layout import Layout
from boardsearch.notation import format_bytes

MOST_GROUPS_TESTED = 100


@dataclass
class Section:
    """`runs` has a row for each run; its index is the row number in runs.parquet.

    Beside the stored columns it has `set`, `size`, `depth` (the optimal length), every cost, the
    problem's groupings, and `chosen_…` for each setting of a generator. `solvers` is keyed by the
    labels in the column `solver`, in the config's order.
    """

    title: str
    experiment: Experiment
    problem: str
    runs: pd.DataFrame
    solvers: Mapping[str, SolverInfo]
    baseline: str
    layout: Layout
    _reduced: dict[tuple[str, ...], pd.DataFrame] = field(default_factory=dict)
    _verdicts: dict[object, dict[int, ranking.Verdict]] = field(default_factory=dict)

    @property
    def by(self) -> list[str]:
        """The experiment's groupings that this problem has."""
        return [key for key in self.experiment.group_by if key in self.runs]

    @cached_property
    def metrics(self) -> list[Metric]:
        """The costs that some solver here reports."""
        return [metric for metric in COSTS if self.runs[metric.name].notna().any()]

    @cached_property
    def work(self) -> Metric | None:
        """The count of work that every solver here reports, unless it crashed every time."""
        ran = self.runs.solver[self.runs.status != "error"].unique()
        for metric in (EXPANDED, ITERATIONS):
            if self.runs[metric.name].groupby(self.runs.solver, observed=True).count()[ran].all():
                return metric if len(ran) else None
        return None

    @property
    def rank_by(self) -> Metric:
        """Work, if the solvers share an algorithm; a node of another algorithm is no equal."""
        if self.experiment.rank_by:
            return METRICS[self.experiment.rank_by]
        kinds = {(info.algorithm, info.params.get("threads")) for info in self.solvers.values()}
        return self.work if self.work and len(kinds) == 1 else TIME

    @property
    def random(self) -> list[str]:
        """The solvers whose runs depend on the seed."""
        return [solver for solver, info in self.solvers.items() if info.random]

    @cached_property
    def machine(self) -> Machine:
        """How steady it was during these runs."""
        return Machine.of(self.runs.reference)

    @property
    def machine_note(self) -> str:
        """The machine's variation and what follows from it, as a sentence."""
        tie = f"times within {factor(self.machine.tie)} of each other are a tie"
        if self.machine.variation is None:
            return f"The machine's variation was not measured, so {tie}."
        return f"The machine's speed varied by {percent(self.machine.variation)}, so {tie}."

    @cached_property
    def conditions(self) -> str:
        """The limits, the solvers' own among them, as sentences for a caption."""
        limits, repetitions = self.experiment.limits, self.experiment.repetitions
        parts = [f"{limits.time:g} s of CPU time"] if limits.time else []
        parts += [format_bytes(limits.memory)] if limits.memory else []
        parts += [f"{limits.nodes:,} iterations"] if limits.nodes else []
        own = defaultdict[tuple[str, str], set[int]](set)
        for info in self.solvers.values():
            for words, value in info.own_limits.items():
                own[info.algorithm, words].add(value)
        clauses = [
            f"{algorithm} {words.format(listed(f'{value:,}' for value in sorted(values)))}"
            for (algorithm, words), values in own.items()
        ]
        text = f"Limits per run: {'; '.join([', '.join(parts) or 'none', *clauses])}."
        text += " With several threads, time is wall time." if self.runs.threads.max() > 1 else ""
        if repetitions > 1:
            text += f" An instance's value is the median of {repetitions:,} repetitions"
            partly = (self.reduced().success % 1 > 0).any()
            text += (
                ", or where some failed the expected cost of a first success." if partly else "."
            )
        return text

    def pooling(self, *by: str) -> str:
        """Which kinds of instance share a group, as a sentence and a space; empty if none do."""
        chosen = {f"chosen_{key}": key for key in recorder_of(self.problem).settings}
        kinds, found = self.reduced(*by), []
        for column, name in {"set": "sets", "size": "sizes", **chosen}.items():
            mixed = kinds.groupby("group")[column].transform("nunique") > 1
            if len(values := kinds[column][mixed].dropna().drop_duplicates().sort_values()):
                found.append(f"{name} {listed(map(label, values), 6)}")
        return f"Instances of different kinds are pooled: {'; '.join(found)}. " * bool(found)

    def reduced(self, *by: str) -> pd.DataFrame:
        """`per_instance` for a grouping, with the column `common` from `common_instances`."""
        if by not in self._reduced:
            kept = ((), tuple(self.by))
            self._reduced = {key: frame for key, frame in self._reduced.items() if key in kept}
            frame = per_instance(self.runs, by, self.experiment.limits.time)
            self._reduced[by] = frame.assign(common=common_instances(frame))
        return self._reduced[by]

    def contests(self, *by: str) -> dict[int, Group]:
        """The groups to find winners in; none if there are too many to test.

        Where instances are few, each repetition is a trial of its own.
        """
        trials = self.reduced(*by)
        if trials.group.nunique() > MOST_GROUPS_TESTED:
            return {}
        few = trials.groupby("group").instance_key.transform("nunique") < FEWEST_PAIRS
        if self.experiment.repetitions > 1 and few.any():
            apart = self.runs.groupby(["instance_key", "repetition"]).ngroup()
            runs = per_instance(
                self.runs.assign(instance_key=apart, repetition=1), by, self.experiment.limits.time
            )
            trials = pd.concat([trials[~few], runs[runs.group.isin(trials.group[few])]])
        return groups_of(trials, self.machine)

    def verdicts(self, metric: Metric, *by: str) -> dict[int, ranking.Verdict]:
        """By group."""
        if (metric, by) not in self._verdicts:
            self._verdicts[metric, by] = {
                number: ranking.verdict(group, metric, self.random)
                for number, group in self.contests(*by).items()
            }
        return self._verdicts[metric, by]

    def winners(self, metric: Metric, *by: str) -> dict[int, str | None]:
        """By group, the solver that can be told from all others, if there is one."""
        return {number: found.winner for number, found in self.verdicts(metric, *by).items()}

    def solution(self, row: int) -> list[int] | None:
        """The solution of a run, by its index."""
        solution: list[int] | None = _cell(format.open_file(self.layout.runs), "solution", row)
        return solution

    def instance_value(self, row: int, column: str) -> Any:
        """A column of instances.parquet, for a run."""
        file = format.open_file(self.layout.instances)
        keys = file.read(["instance_key"])[0].to_numpy()
        return _cell(file, column, int((keys == self.runs.instance_key[row]).argmax()))


def _cell(file: pq.ParquetFile, column: str, row: int) -> Any:
    group = 0
    while row >= file.metadata.row_group(group).num_rows:
        row -= file.metadata.row_group(group).num_rows
        group += 1
    return file.read_row_group(group, [column])[0][row].as_py()
