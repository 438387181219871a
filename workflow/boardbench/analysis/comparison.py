"""Compares two solvers on one group of instances: in their cost, and in how many they answer."""

import math
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.stats import fisher_exact

from boardbench.analysis import inference
from boardbench.analysis.duel import Duel
from boardbench.analysis.inference import FEW, Estimate, Floats, StandardError
from boardbench.analysis.ratios import DRIFT, calibrated_log_ratio, log_ratio
from boardbench.analysis.turns import Turns
from boardbench.metrics import PAR2, SUCCESS, Metric
from boardsearch.core.result import LIMIT_OF, Status


class Group:
    """One group's rows from `per_instance`, lined up by instance so that solvers can be paired.

    With `is_whole`, a lone instance is all that the group is about, and not a sample of one.
    """

    def __init__(
        self,
        rows: pd.DataFrame,
        random: Collection[str] = (),
        turns: Turns | None = None,
        is_whole: bool = False,
    ) -> None:
        self.solvers: list[str] = list(rows.solver.drop_duplicates().sort_values())
        self.random = random
        self.turns = turns
        instance, self._keys = pd.factorize(rows.instance_key, sort=True)
        self.is_one_case = is_whole and len(self._keys) == 1
        self.column = cache(lambda name: rows[name].to_numpy())
        # For each solver and instance: the position in `rows`, or -1 if the solver has no run.
        self._positions = {}
        for solver in self.solvers:
            own = np.flatnonzero(rows.solver == solver)
            self._positions[solver] = np.full(len(self._keys), -1, np.int32)
            self._positions[solver][instance[own]] = own

    def duel(self, solver: str, other: str, metric: Metric) -> Duel:
        """Compare two solvers on the instances that both were given. No p is corrected yet."""
        positions = np.array([self._positions[solver], self._positions[other]])
        shared = (positions >= 0).all(axis=0)
        pair = _Pair(self, (solver, other), positions[:, shared], self._keys[shared], metric)
        differences = pair.answer_differences()
        gap = 0.0 if metric == PAR2 else float(differences.sum().round(9))  # PAR2 charges for it
        ours, theirs = pair.column("covered")
        return Duel(
            estimate=pair.estimate(differences),
            gap=gap,
            gap_p=pair.gap_p(differences) if gap else math.nan,
            only_solver=int((ours & ~theirs).sum()),
            only_other=int((theirs & ~ours).sum()),
            both=int((ours & theirs).sum()),
            less_is_better=metric.less_is_better,
        )


class _Pair:
    """Two solvers' rows on the same instances. Each column has one row for each of the two."""

    def __init__(
        self,
        group: Group,
        solvers: tuple[str, str],
        positions: NDArray[np.int32],
        keys: pd.Index,
        metric: Metric,
    ) -> None:
        self._group = group
        self._solvers = solvers
        self._positions = positions
        self._keys = keys
        self._metric = metric
        self._is_random = any(solver in group.random for solver in solvers)

    def column(self, name: str) -> NDArray[Any]:
        return np.asarray(self._group.column(name)[self._positions])

    def answer_differences(self) -> Floats:
        """On each instance: the first solver's success less the second's.

        A time-out does not count if the machine's drift can explain it. Nor do the failures that an
        expected cost has already charged for.
        """
        success = self.column("success")
        if self._metric.spent:
            success = np.where(self.column("is_expected"), self.column("covered"), success)
        differences: Floats = (success[0] - success[1]).round(12)
        times = self.column("time")
        is_close = times.max(axis=0) < DRIFT * times.min(axis=0)
        timed_out = self.column("timed_out")
        differences[is_close & np.where(differences < 0, timed_out[0], timed_out[1])] = 0
        return differences

    def estimate(self, differences: Floats) -> Estimate:
        """The log ratio where both answered. PAR2 adds the instances that only one answered."""
        metric = self._metric
        if metric == SUCCESS:
            are_alike = len(differences) and not differences.any()
            return Estimate(len(differences), 0.0, inference.NO_ERROR) if are_alike else Estimate()
        values = self.column(metric.name)
        usable = self.column("covered").all(axis=0)
        if metric == PAR2:
            usable |= differences != 0
        usable &= ~self.column("trivial")[0] & ~np.isnan(values).any(axis=0)
        ours, theirs = values[:, usable]
        estimates = [log_ratio(ours, theirs, metric)]
        turns = self._group.turns
        if metric.timed and turns and turns.rounds:
            drawn = usable & turns.is_drawn(self._keys)
            logs = self._log_ratios_in_turns(turns, drawn)
            estimates.append(log_ratio(values[0, drawn], values[1, drawn], metric, logs))
            if drawn.sum() >= FEW and (usable & ~drawn).any():
                estimates.append(calibrated_log_ratio(ours, theirs, metric, drawn[usable], logs))
        # Each of them is sound. Which is the most precise depends on the sample and the solvers.
        return min(map(self._with_error_of_one_case, estimates), key=_imprecision)

    def _log_ratios_in_turns(self, turns: Turns, drawn: NDArray[np.bool_]) -> Floats:
        """For each drawn instance and round: the log of the first solver's time ÷ the second's."""
        keys = self._keys[drawn]
        costs = np.maximum(self.column(self._metric.name)[:, drawn], self._metric.floor)
        is_expected = [bool(own.any()) for own in self.column("is_expected")]
        both = []
        for side, solver in enumerate(self._solvers):
            # A round has only one of a random solver's repetitions. It shows by what factor the
            # times of all the repetitions are off.
            logs = turns.logs(solver, keys, relative=is_expected[side])
            if is_expected[side]:
                logs = logs + np.log(costs[side])[:, None]
            both.append(logs)
        ratios: Floats = both[0] - both[1]
        if self._metric == PAR2:  # no turn measures the penalty for a failure
            ratios[(self.column("success")[:, drawn] < 1).any(axis=0)] = np.nan
        return ratios

    def _with_error_of_one_case(self, estimate: Estimate) -> Estimate:
        """Where one instance is all that matters, only a random solver's luck adds an error."""
        if not (self._group.is_one_case and estimate.pairs):
            return estimate
        if not self._is_random:
            return replace(estimate, by_instance=inference.NO_ERROR)
        repetitions = int(self.column("runs").min())
        if repetitions < 2:
            return estimate
        size = float(np.hypot(*self.column(f"{self._metric.name}_error")[:, 0]))
        return replace(estimate, by_instance=StandardError(size, repetitions - 1))

    def gap_p(self, differences: Floats) -> float:
        """The p-value of the claim that one of the two answers more."""
        if self._group.is_one_case and not self._is_random:
            return 0.0
        runs = self.column("runs").sum(axis=1)
        if self._is_random and len(differences) < FEW and runs[0] > len(differences):
            solved = self.column("solved").sum(axis=1)
            return float(fisher_exact([solved, runs - solved]).pvalue)
        p = inference.signed_rank_p(differences)
        at_limits = self._p_from_limits(stronger=0 if differences.sum() > 0 else 1)
        return p if math.isnan(at_limits) else min(2 * p, 2 * at_limits, 1)

    def _p_from_limits(self, stronger: int) -> float:
        """The p-value of the claim that the weaker solver costs more, counted up to its limits.

        It is NaN unless the stronger one answered all that the weaker did, and limits stopped the
        weaker on the rest. A few runs that were stopped far behind then settle the matter.
        """
        if not self._metric.spent:
            return math.nan
        weaker = 1 - stronger
        covered = self.column("covered")
        values = self.column(self._metric.name)
        usable = covered.any(axis=0) & ~self.column("trivial")[0]
        is_bounded = covered[weaker] | self.column("stopped")[weaker]
        if not (covered[stronger] & is_bounded & ~np.isnan(values).any(axis=0))[usable].all():
            return math.nan
        bound = log_ratio(values[weaker, usable], values[stronger, usable], self._metric)
        return bound.p if bound.mean > 0 else 1.0


def _imprecision(estimate: Estimate) -> tuple[bool, float, float]:
    """A sort key: the width of the interval. Without one, times in turns come before the others."""
    low, high = estimate.interval()
    return not estimate.pairs, math.inf if math.isnan(low) else high - low, estimate.allowance


def groups_of(
    reduced: pd.DataFrame,
    random: Collection[str] = (),
    turns: Turns | None = None,
    one_stands_for_all: bool = False,
) -> dict[int, Group]:
    """Split the rows into a `Group` for each group number.

    A lone instance decides its group if `one_stands_for_all`, or if no group has any more.
    """
    reduced = reduced.assign(
        timed_out=reduced.status == Status.TIME_LIMIT, stopped=reduced.status.isin(LIMIT_OF)
    )
    is_whole = one_stands_for_all or bool(
        reduced.groupby("group").instance_key.nunique().max() == 1
    )
    if reduced.group.nunique() == 1:  # spares a copy of a large experiment
        return {int(reduced.group.iloc[0]): Group(reduced, random, turns, is_whole)}
    return {
        int(number): Group(rows, random, turns, is_whole)
        for number, rows in reduced.groupby("group")
    }


def pair_with(reduced: pd.DataFrame, baseline: str, columns: Sequence[str]) -> pd.DataFrame:
    """Each other solver's rows, with the baseline's `columns` beside them as `base_…`."""
    keys = ["group", "instance_key"]
    wanted = ["covered", *columns]
    base = reduced.loc[reduced.solver == baseline, keys + wanted]
    base = base.set_index(keys).add_prefix("base_")
    is_other = (reduced.solver != baseline) & ~reduced.trivial
    others = reduced.loc[is_other, [*keys, "solver", *wanted]]
    return others.join(base, on=keys, how="inner")
