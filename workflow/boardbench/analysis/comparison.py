"""Paired comparisons between two solvers."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import special

from boardbench.analysis import inference
from boardbench.analysis.inference import FEWEST_PAIRS, LEVEL, Floats, Z
from boardbench.analysis.machine import Machine
from boardbench.metrics import PAR2, PATH_LENGTH, Metric
from boardsearch.core.result import Status


class Ratio(NamedTuple):
    """A geometric mean of paired ratios, as measured, with its 95% interval and p-value.

    `sign` is 1 if the ratio is shown to be over 1, -1 if it is shown to be under 1, and 0 for a
    tie. `machine` is the same ratio for the reference workload.
    """

    pairs: int
    ratio: float = np.nan
    low: float = np.nan
    high: float = np.nan
    p: float = np.nan
    machine: float = np.nan
    sign: int = 0


def paired_ratio(
    values: ArrayLike,
    baseline: ArrayLike,
    metric: Metric,
    machine: Machine,
    slowness: ArrayLike = np.nan,
) -> Ratio:
    """The geometric mean of `values` ÷ `baseline`, with its interval and significance test.

    `slowness` is each pair's ratio of reference times; only timed metrics are corrected by it. With
    too few pairs there is no interval or test, and a sign only if the pairs all agree.
    """
    values = np.maximum(values, metric.floor)
    baseline = np.maximum(baseline, metric.floor)
    if not len(values):
        return Ratio(0)
    mean = np.log(values / baseline).mean()
    found = Ratio(len(values), float(np.exp(mean)))
    if metric.timed and np.isfinite(slowness).any():
        slowness = np.nan_to_num(slowness, nan=1)
        values = values / slowness
        found = found._replace(machine=float(np.exp(np.log(slowness).mean())))
    # A difference must be significant both as measured and after each pair's difference is reduced
    # by the metric's resolution.
    samples = [_log_ratios(values, baseline, gap) for gap in sorted({0, metric.resolution})]
    side = int(np.sign(mean))
    if found.pairs < FEWEST_PAIRS:
        leads = side * samples[-1]
        least_lead = np.log(machine.single_tie) if metric.timed else 0
        is_never_worse = (leads >= least_lead).all() and (leads > 0).any()
        return found._replace(sign=side if is_never_worse else 0)
    # The interval spans the measured mean and each sample's interval. The largest p is reported.
    ends = [mean]
    p = 0.0
    for logs in samples:
        centre = logs.mean()
        below, above = np.abs(np.subtract(inference.mean_interval(logs), centre))
        if metric.timed:
            below, above = np.hypot([below, above], Z * machine.error)
            margin = below if side > 0 else above
            p = max(p, 2 * special.ndtr(-Z * side * centre / margin))
        p = max(p, inference.signed_rank_p(logs))
        ends += [centre - below, centre + above]
    low = float(np.exp(min(ends)))
    high = float(np.exp(max(ends)))
    significant = p < LEVEL and not low <= 1 <= high
    return found._replace(low=low, high=high, p=min(float(p), 1), sign=side if significant else 0)


def _log_ratios(values: Floats, baseline: Floats, gap: float) -> Floats:
    """Log ratios, with each pair's larger value lowered by up to `gap`. Rounded for exact ties."""
    smaller = np.minimum(values, baseline)
    larger = np.maximum(values, baseline)
    sizes = np.log(np.maximum(larger - gap, smaller) / smaller)
    return np.asarray(np.sign(values - baseline) * sizes.round(12))


class Group:
    """One group's rows from `per_instance`, lined up by instance so that solvers can be paired."""

    def __init__(self, rows: pd.DataFrame, machine: Machine, quality: Metric = PATH_LENGTH) -> None:
        self.machine = machine
        self.quality = quality  # path length or path cost
        # The same group with each repetition as a separate trial. Set only if instances are few.
        self.by_run: Group | None = None
        self.solvers: list[str] = list(rows.solver.drop_duplicates().sort_values())
        instance, keys = pd.factorize(rows.instance_key, sort=True)
        self._column = cache(lambda name: rows[name].to_numpy())
        # For each solver and instance: the position in `rows`, or -1 if the solver has no run.
        self._positions = {}
        for solver in self.solvers:
            own = np.flatnonzero(rows.solver == solver)
            self._positions[solver] = np.full(len(keys), -1, np.int32)
            self._positions[solver][instance[own]] = own

    def paired(self, column: str, *solvers: str) -> list[NDArray[np.float64]]:
        """Each solver's values of `column`, on the instances that all of these solvers ran on."""
        positions = np.array([self._positions[solver] for solver in solvers])
        shared = (positions >= 0).all(axis=0)
        return list(self._column(column)[positions[:, shared]])

    def successes(self, solver: str, other: str) -> tuple[Floats, Floats]:
        """Both solvers' success on each instance.

        If one solver timed out and the two times are within the machine's noise of each other, both
        solvers get the higher success.
        """
        ours, theirs = self.paired("success", solver, other)
        our_time, their_time = self.paired("time", solver, other)
        we_were_late, they_were_late = self.paired("timed_out", solver, other)
        slower = np.maximum(our_time, their_time)
        faster = np.minimum(our_time, their_time)
        close = slower < self.machine.single_tie * faster
        loser_timed_out = np.where(ours < theirs, we_were_late, they_were_late).astype(bool)
        luck = close & loser_timed_out
        higher = np.maximum(ours, theirs)
        return np.where(luck, higher, ours), np.where(luck, higher, theirs)

    def ratio(self, solver: str, baseline: str, metric: Metric) -> Ratio:
        """The paired ratio on instances that both answered. PAR2 adds those that only one did."""
        answered = np.array(self.paired("covered", solver, baseline))
        values, base = self.paired(metric.name, solver, baseline)
        references = np.array(self.paired("reference", solver, baseline))
        usable = answered.all(axis=0)
        slowness = np.where(usable, references[0] / references[1], np.nan)
        if metric == PAR2:
            ours, theirs = self.successes(solver, baseline)
            usable = usable | (ours != theirs)
        usable &= ~self.paired("trivial", solver, baseline)[0].astype(bool)
        usable &= ~np.isnan(values + base)
        return paired_ratio(values[usable], base[usable], metric, self.machine, slowness[usable])


def groups_of(
    reduced: pd.DataFrame, machine: Machine, quality: Metric = PATH_LENGTH
) -> dict[int, Group]:
    """Split the rows into a `Group` for each group number."""
    reduced = reduced.assign(timed_out=reduced.status == Status.TIME_LIMIT)
    if reduced.group.nunique() == 1:  # spares a copy of a large experiment
        return {int(reduced.group.iloc[0]): Group(reduced, machine, quality)}
    return {int(number): Group(rows, machine, quality) for number, rows in reduced.groupby("group")}


def against(groups: Mapping[int, Group], baseline: str, metrics: Sequence[Metric]) -> pd.DataFrame:
    """For each group, solver and metric: its ratio to the baseline.

    `only_solver` and `only_baseline` count the instances that just one of the two answered.
    """
    rows = []
    for number, group in groups.items():
        if baseline not in group.solvers:
            continue
        for solver in group.solvers:
            ours, theirs = group.paired("covered", solver, baseline)
            if solver == baseline or group.paired("trivial", solver, baseline)[0].all():
                continue
            only_solver = int((ours > theirs).sum())
            only_baseline = int((theirs > ours).sum())
            for metric in metrics:
                ratio = group.ratio(solver, baseline, metric)
                rows.append((number, solver, metric.name, only_solver, only_baseline, *ratio))
    columns = ["group", "solver", "metric", "only_solver", "only_baseline", *Ratio._fields]
    return pd.DataFrame(rows, columns=columns).drop(columns="sign")


def pair_with(reduced: pd.DataFrame, baseline: str, columns: Sequence[str]) -> pd.DataFrame:
    """Each other solver's rows, with the baseline's `columns` beside them as `base_…`."""
    keys = ["group", "instance_key"]
    wanted = ["covered", *columns]
    base = reduced.loc[reduced.solver == baseline, keys + wanted]
    base = base.set_index(keys).add_prefix("base_")
    is_other = (reduced.solver != baseline) & ~reduced.trivial
    others = reduced.loc[is_other, [*keys, "solver", *wanted]]
    return others.join(base, on=keys, how="inner")
