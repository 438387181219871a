"""One experiment's runs on one problem, ready for analysis."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

import pandas as pd

from boardbench.analysis import summary
from boardbench.analysis.comparison import Group, groups_of
from boardbench.analysis.ranking import Contest, contests_of
from boardbench.analysis.ratios import DRIFT
from boardbench.analysis.reduction import per_instance
from boardbench.analysis.turns import Turns
from boardbench.config.model import Request
from boardbench.contract import Recorder
from boardbench.metrics import (
    COSTS,
    EXPANDED,
    ITERATIONS,
    PAR2,
    PATH_COST,
    PATH_LENGTH,
    SUCCESS,
    TIME,
    Metric,
    metric_of,
)
from boardbench.planning.views import Scope, View
from boardbench.presentation.wording import label, listed
from boardbench.store import format
from boardbench.store.audits import AuditOutcome
from boardbench.store.descriptions import Experiment, ProblemInfo, SolverInfo, share_a_method
from boardbench.store.layout import Layout
from boardsearch.base.errors import InputError
from boardsearch.base.notation import format_bytes, format_count
from boardsearch.core.counters import Counter
from boardsearch.core.result import ANSWERED, Status, exceeds
from boardsearch.runtime.run import Limits

MOST_GROUPS_TESTED = 100


class NothingToShowError(InputError):
    """The runs have no data for a figure or table. The message says what is lacking."""


@dataclass
class Section:
    """One experiment's runs on one problem, with the statistics that are computed from them.

    `runs` has a row for each run; its index is the row number in runs.parquet. Beside the stored
    columns it has `set`, `size`, `depth` (the optimal length), every cost, the problem's groupings,
    `chosen_…` for each setting of a generator, and `instance_row`, the row number in
    instances.parquet.

    Solvers are known by their keys, the values of the column `solver`. A key is the solver's label,
    as `figures.labels` renames it, followed by "[Python]" if the solver was not compiled.
    """

    title: str
    experiment: Experiment
    view: View
    problem: str
    runs: pd.DataFrame
    solvers: Mapping[str, SolverInfo]  # in the config's order
    plain_names: Mapping[str, str]
    failed_audit: Sequence[str]  # the solvers with a claim that failed, which are not ranked
    turns: Turns | None  # None unless the experiment was timed in turns
    layout: Layout
    unverified: Sequence[str] = ()  # the solvers that gave some cost without its path
    whole: "Section | None" = None  # the section that this one was narrowed from

    def __post_init__(self) -> None:
        self._reduced: dict[tuple[str, ...], pd.DataFrame] = {}
        self._averages: dict[object, pd.DataFrame] = {}
        self._groups: dict[tuple[str, ...], dict[int, Group]] = {}
        self._contests: dict[object, dict[int, Contest]] = {}
        self._places: dict[tuple[str, ...], pd.DataFrame] = {}
        self._pooling: dict[tuple[str, ...], str] = {}

    @property
    def choices(self) -> dict[str, object]:
        """The fields of this section that the rows of the result files do not determine."""
        names = {field.name for field in fields(self)} - {"runs", "turns", "layout", "whole"}
        return {name: getattr(self, name) for name in sorted(names)}

    def narrowed(self, request: Request) -> "Section":
        """This section restricted to the solvers and size that a figure or table asks for."""
        keys = [self.key(label) for label in request.solvers or ()] or list(self.solvers)
        return self.narrowed_to(keys, request.size)

    def narrowed_to(self, keys: Sequence[str], size: str | None = None) -> "Section":
        """This section restricted to some solvers and, optionally, to one size."""
        kept = self.runs.solver.isin(keys)
        if size:
            kept = kept & (self.runs["size"] == size)
        if kept.all():
            return self
        if not kept.any():
            raise NothingToShowError(f"none of these solvers supports {size}")
        runs = self.runs[kept]
        runs = runs.assign(
            solver=runs["solver"].cat.remove_unused_categories(),
            size=runs["size"].cat.remove_unused_categories(),
        )
        solvers = {key: self.solvers[key] for key in runs.solver.cat.categories}
        view = replace(self.view, rank_by=self.name_of(self.rank_by))
        return replace(self, runs=runs, solvers=solvers, view=view, whole=self.whole or self)

    def key(self, label: str) -> str:
        """The key of the solver with this label."""
        for key, info in self.solvers.items():
            if info.label == label:
                return key
        raise NothingToShowError(f"{label} has no runs here")

    def tags(self, key: str) -> str:
        """The tags, such as "[Python]", to append wherever this solver is named."""
        audit = (self.whole or self).solvers[key].audit
        tags = ""
        if key.endswith(" [Python]") and not self.plain_names[key].endswith(" [Python]"):
            tags += " [Python]"
        if key in self.unverified:
            tags += " [unverified]"
        if key in self.failed_audit:
            tags += " [failed audit]"
        elif audit and audit.outcome is AuditOutcome.OVERESTIMATES:
            tags += " [inadmissible]"
        elif audit and audit.outcome is AuditOutcome.CUT_SHORT and audit.claims_admissible:
            tags += " [audit cut short]"
        return tags

    @cached_property
    def without_a_pass(self) -> list[str]:
        """The solvers whose heuristics did not pass their audits, whatever they claim."""
        return [
            key
            for key, info in self.solvers.items()
            if key in self.failed_audit or (info.audit and not info.audit.found_admissible)
        ]

    @cached_property
    def names(self) -> dict[str, str]:
        """What the report calls each solver."""
        return {key: self.plain_names[key] + self.tags(key) for key in self.solvers}

    @property
    def baseline(self) -> str:
        """The key of the baseline solver, or of the first solver if the baseline is not here."""
        for key, info in self.solvers.items():
            if info.label == self.view.baseline:
                return key
        return next(iter(self.solvers))

    @property
    def about(self) -> ProblemInfo:
        """The stored description of this section's problem."""
        return self.experiment.problems[self.problem]

    @property
    def folder(self) -> str:
        """The folder of `problems/` that serves this section's problem."""
        return self.experiment.folder(self.problem)

    @property
    def recorder(self) -> Recorder:
        """The recorder that defines the problem's columns and groupings."""
        return self.experiment.recorder(self.problem)

    @property
    def quality(self) -> Metric:
        """The metric of solution quality: path cost if moves are weighted, or else path length."""
        return PATH_COST if self.about.weighted else PATH_LENGTH

    @property
    def by(self) -> list[str]:
        """The experiment's groupings."""
        return list(self.view.group_by)

    @property
    def scope(self) -> Scope:
        """The solvers, sizes and groupings that a request for a figure or table may name."""
        return scope_of(self.experiment, self.problem, self.runs, list(self.solvers.values()))

    @property
    def time_limit(self) -> float | None:
        """The time limit per run in seconds, or None if there is none or it was not recorded."""
        return self.experiment.limits.time if self.experiment.limits else None

    @cached_property
    def metrics(self) -> list[Metric]:
        """The cost metrics that some solver here reports. Path cost only if moves are weighted."""
        distinct = [metric for metric in self.costs if metric != PATH_COST or self.about.weighted]
        return [metric for metric in distinct if self.runs[metric.name].notna().any()]

    @cached_property
    def costs(self) -> list[Metric]:
        """Every metric that is a column of the runs: the built-in ones, then the plug-ins'."""
        built_in = [self.time if metric == TIME else metric for metric in COSTS]
        own = self.experiment.counters.items()
        return [*built_in, *(metric_of(Counter(name), column) for name, column in own)]

    @cached_property
    def time(self) -> Metric:
        """The metric of time, named after its clock. A run with threads is timed by the wall."""
        is_threaded = self.runs.threads > 1
        if not is_threaded.any():
            return TIME
        return replace(TIME, title="Wall time" if is_threaded.all() else "CPU or wall time")

    def metric(self, name: str) -> Metric:
        """The metric that a config calls by this name."""
        column = self.experiment.counters.get(name, name)
        for metric in (*self.costs, SUCCESS, PAR2):
            if metric.name == column:
                return metric
        raise NothingToShowError(f"no run has a counter called {name}")

    def name_of(self, metric: Metric) -> str:
        """What a config calls a metric."""
        names = {column: name for name, column in self.experiment.counters.items()}
        return names.get(metric.name, metric.name)

    @cached_property
    def work(self) -> Metric | None:
        """The first of expansions and iterations that every solver reports, or else None.

        Solvers whose runs all ended in an error are ignored.
        """
        ran = self.runs.solver[self.runs.status != "error"].unique()
        for metric in (EXPANDED, ITERATIONS):
            reported = self.runs[metric.name].groupby(self.runs.solver, observed=True).count()
            if reported[ran].all():
                return metric if len(ran) else None
        return None

    @property
    def rank_by(self) -> Metric:
        """The metric to rank by, which the config may set.

        The default is `work` if the solvers share an algorithm. Otherwise it is time, because node
        counts of different algorithms are not comparable. An anytime solver's effort mostly
        reflects the limit, so if there is one the default is the paths' quality, unless all paths
        are equally good.
        """
        if self.view.rank_by:
            with suppress(NothingToShowError):  # a whole solver may never report its counter
                return self.metric(self.view.rank_by)
        if self.anytime and self.paths_differ:
            return self.quality
        return self.work if self.work and share_a_method(self.solvers.values()) else self.time

    @cached_property
    def paths_differ(self) -> bool:
        """Whether any instance has paths of different costs."""
        costs = self.runs.path_cost.groupby(self.runs.instance_key)
        return bool(exceeds(costs.max(), costs.min()).any())

    @property
    def anytime(self) -> bool:
        """Whether any solver here improves its path until a limit."""
        return any(info.anytime for info in self.solvers.values())

    @cached_property
    def random(self) -> list[str]:
        """The solvers that drew random numbers, or whose repetitions of a run differ.

        The latter may call another program, whose draws cannot be seen.
        """
        varying: set[str] = set()
        if self.experiment.repetitions > 1:
            runs = self.runs
            runs = runs[runs.status.isin([*ANSWERED, Status.GAVE_UP]) & (runs.threads == 1)]
            run = ["solver", "instance_key"]
            outcomes = runs[
                [*run, "status", "iterations", "expanded", "path_cost"]
            ].drop_duplicates()
            varying.update(outcomes.solver[outcomes.duplicated(run)])
        return [
            key
            for key, info in self.solvers.items()
            if info.random or (key in varying and not info.anytime)  # the clock stops those
        ]

    @property
    def repeated_random(self) -> list[str]:
        """The random solvers, if their runs are repeated. Verdicts use their expected costs."""
        return self.random if self.experiment.repetitions > 1 else []

    @cached_property
    def timing_note(self) -> str:
        """What the verdicts on time rest on, as a sentence. It is empty for a lone solver."""
        if len((self.whole or self).solvers) == 1:
            return ""
        coarse = f"only a ratio of over {DRIFT:g} is trusted"
        turns = self.turns
        if turns is None:
            return f"Times were not taken in turns, so {coarse}; set `timing` for a finer verdict."
        if turns.rounds < 2:
            return (
                f"No runs were timed in turns, so {coarse}. They did not repeat, or were too long "
                f"for a `timing` of {turns.budget:g} s."
            )
        text = f"Verdicts on time rest on {turns.rounds} rounds of timing in turns"
        runs = (self.whole or self).runs
        if turns.sample is not None:
            instances = runs.instance_key.nunique()
            text += f", on a seeded sample of {len(turns.sample):,} of the {instances:,} instances"
        answered = runs[runs.status.isin(ANSWERED) & turns.is_drawn(pd.Index(runs.instance_key))]
        run = ["solver", "instance_key"]
        if len(turns.rows[run].drop_duplicates()) < len(answered[run].drop_duplicates()):
            text += ". Some runs were left out of the turns, which widens their solvers' intervals"
        return f"{text}."

    @cached_property
    def tuning_note(self) -> str:
        """A caveat if some of the solvers with `tuned` on ran a tuned kernel and others did not."""
        asked = [key for key, info in self.solvers.items() if info.params.get("tuned")]
        if not asked:
            return ""
        searched = self.runs[self.runs.solver.isin(asked) & (self.runs.iterations > 0)]
        tuned = searched.tuned.groupby(searched.solver, observed=True).any()
        if tuned.all() or not tuned.any():
            return ""
        names = listed((self.plain_names[key] for key in tuned.index[tuned]), 3)
        return f"A tuned kernel ran only for {names}; `tuned: false` compares times on equal terms."

    @property
    def shared_limits(self) -> str:
        """The limits on every solver's runs, as a phrase."""
        limits = self.experiment.limits or Limits()
        parts = []
        if limits.time:
            parts.append(f"{limits.time:g} s of CPU time")
        if limits.memory:
            parts.append(format_bytes(limits.memory))
        if limits.nodes:
            parts.append(f"{limits.nodes:,} iterations")
        if not parts:
            parts.append("none" if self.experiment.limits else "not recorded")
        return ", ".join(parts)

    @cached_property
    def limits_note(self) -> str:
        """Caption sentences that state the run limits, including the solvers' own limits."""
        limits = self.experiment.limits or Limits()
        clauses = [self.shared_limits, *self._own_limit_clauses(limits)]
        text = f"Limits per run: {'; '.join(clauses)}."
        if self.runs.threads.max() > 1:
            text += " With several threads, time is wall time."
        return text

    def _own_limit_clauses(self, limits: Limits) -> list[str]:
        """A clause for each limit that solvers set themselves, unless the node limit is lower."""
        names_by_limit = defaultdict[str, list[str]](list)
        for key, info in self.solvers.items():
            for unit, most in info.own_limits.items():
                if unit == ITERATIONS.name and limits.nodes and limits.nodes < most:
                    continue
                limit = format_count(most, unit.removesuffix("s"))
                names_by_limit[limit].append(self.plain_names[key])
        clauses = []
        for limit, names in names_by_limit.items():
            verb = "stops" if len(names) == 1 else "stop"
            clauses.append(f"{listed(names, 3)} {verb} at {limit}")
        return clauses

    @cached_property
    def conditions(self) -> str:
        """The limits, and how an instance's repetitions become one value."""
        text = self.limits_note
        repetitions = self.experiment.repetitions
        if repetitions > 1:
            text += f" An instance's value is the median of {repetitions:,} repetitions"
            if (self.reduced().success % 1 > 0).any():
                text += ", with a failed one as infinitely costly"
            text += "."
        return text

    def left_out(self, reasons: bool = False) -> str:
        """Which solvers skip which sizes, as sentences that each end in a space."""
        names = {info.label: self.plain_names[key] for key, info in self.solvers.items()}
        text = ""
        for solver_label, sizes, reason in self.experiment.omissions:
            if solver_label in names:
                ending = f": {reason}. " if reasons else ". "
                text += f"{names[solver_label]} is left out on {sizes}{ending}"
        return text

    def pooling(self, *by: str) -> str:
        """Which kinds of instance share a group, as a sentence and a space; empty if none do."""
        if by not in self._pooling:
            self._pooling[by] = self._pooled(by)
        return self._pooling[by]

    def _pooled(self, by: tuple[str, ...]) -> str:
        chosen = {f"chosen_{key}": key for key in self.recorder.settings}
        kinds = self.reduced(*by)
        found = []
        for column, name in {"set": "sets", "size": "sizes", **chosen}.items():
            mixed = kinds.groupby("group")[column].transform("nunique") > 1
            values = kinds[column][mixed].dropna().drop_duplicates().sort_values()
            if len(values):
                found.append(f"{name} {listed(map(label, values), 6)}")
        return f"Instances of different kinds are pooled: {'; '.join(found)}. " if found else ""

    def reduced(self, *by: str) -> pd.DataFrame:
        """`per_instance` for a grouping."""
        if by not in self._reduced:
            # Each entry is a copy of the runs, so only the two usual groupings stay in the cache.
            kept = ((), tuple(self.by))
            self._reduced = {key: frame for key, frame in self._reduced.items() if key in kept}
            self._reduced[by] = per_instance(self.runs, by, self.time_limit, costs=self.costs)
        return self._reduced[by]

    def compared(self, *by: str) -> pd.DataFrame:
        """The rows that verdicts rest on: as `reduced`, but with random solvers' expected costs."""
        if not self.repeated_random:
            return self.reduced(*by)
        return per_instance(self.runs, by, self.time_limit, self.repeated_random, self.costs)

    def places(self, *by: str) -> pd.DataFrame:
        """By group number: the group's value of each grouping."""
        if by not in self._places:
            firsts = self.reduced(*by).drop_duplicates("group")
            self._places[by] = firsts.set_index("group")[list(by)].sort_index()
        return self._places[by]

    def averages(self, metric: Metric, *by: str) -> pd.DataFrame:
        """`summary.averages` for a grouping. Several tables and figures need the same ones."""
        if (metric, by) not in self._averages:
            self._averages[metric, by] = summary.averages(self.reduced(*by), by, metric)
        return self._averages[metric, by].copy()

    def groups(self, rows: pd.DataFrame) -> dict[int, Group]:
        """The groups of some rows from `per_instance`; none if there are too many to test."""
        if rows.group.nunique() > MOST_GROUPS_TESTED:
            return {}
        return groups_of(rows, self.random, self.turns, self.recorder.one_stands_for_all)

    def contests(self, metric: Metric, *by: str) -> dict[int, Contest]:
        """Each group's contest on a metric. The finding, the tables and the bold type share it."""
        if (metric, by) not in self._contests:
            self._contests[metric, by] = self._inherited(metric, by) or self._tested(metric, by)
        return self._contests[metric, by]

    def _tested(self, metric: Metric, by: tuple[str, ...]) -> dict[int, Contest]:
        if by not in self._groups:
            # Only the latest grouping is cached, since each entry is a copy of the runs.
            self._groups = {by: self.groups(self.compared(*by))}
        return contests_of(self._groups[by], metric, self.failed_audit)

    def _inherited(self, metric: Metric, by: tuple[str, ...]) -> dict[int, Contest]:
        """The whole section's contests, among these solvers. Empty if its groups are others."""
        whole = self.whole
        if whole is None:
            return {}
        if "size" not in by and whole.runs["size"].nunique() > self.runs["size"].nunique():
            return {}
        contests = whole.contests(metric, *by)
        numbers = {name: number for number, name in whole.group_names(*by).items()}
        return {
            number: contests[numbers[name]].among(self.solvers)
            for number, name in self.group_names(*by).items()
            if contests
        }

    def group_names(self, *by: str) -> dict[int, tuple[str, ...]]:
        """By group number: the group's values as text."""
        rows = self.places(*by).astype(object).iterrows()
        return {number: tuple(map(label, row)) for number, row in rows}

    def winners(self, metric: Metric, *by: str) -> dict[int, str | None]:
        """For each group, the solver that clearly beats all others on this metric, or None."""
        return {number: contest.best for number, contest in self.contests(metric, *by).items()}

    @cached_property
    def counts(self) -> pd.DataFrame:
        """The runs that counted solutions, one for each instance and solver, with their counts."""
        runs = self.runs[self.runs.task.isin(["count", "all"]) & self.runs.status.isin(ANSWERED)]
        runs = runs.drop_duplicates(["instance_row", "solver"])
        if runs.empty:
            return runs
        columns = ["solution_count", "distinct_count", "verified"]
        stored = format.take(self.layout.runs, runs.index, columns)
        runs = runs.join(stored.to_pandas(types_mapper=pd.ArrowDtype).set_index(runs.index))
        return runs.dropna(subset="solution_count").fillna({"verified": False})

    def stored(self, rows: Sequence[int], *columns: str) -> list[dict[str, Any]]:
        """Read columns of runs.parquet that `runs` lacks, for some values of its index."""
        return list(format.take(self.layout.runs, rows, list(columns)).to_pylist())

    def instances(self, rows: Sequence[int], *columns: str) -> list[dict[str, Any]]:
        """Columns of instances.parquet, for some values of `instance_row`."""
        return list(format.take(self.layout.instances, rows, list(columns)).to_pylist())


def scope_of(
    experiment: Experiment, problem: str, runs: pd.DataFrame, solvers: Sequence[SolverInfo] = ()
) -> Scope:
    """The scope of stored runs. If `solvers` is empty, the `solver` column must contain labels."""
    labels = set(runs.solver.unique())
    if not solvers:
        solvers = [
            info for info in experiment.solvers if info.problem == problem and info.label in labels
        ]
    # Only the runs show whether any depth is known, so a request for depth is never refused.
    keys = [
        key
        for key in experiment.recorder(problem).groupings
        if key == "depth" or runs[key].notna().any()
    ]
    sizes = list(runs["size"].cat.categories)
    tasks = set(runs.task.dropna().unique())
    return Scope(problem, solvers, sizes, keys, tasks, experiment)
