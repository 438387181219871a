"""Ranks each group's solvers, by duels that are corrected together for their number."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Self

import numpy as np

from boardbench.analysis.comparison import Group
from boardbench.analysis.duel import Duel
from boardbench.analysis.inference import holm_factors
from boardbench.metrics import Metric


@dataclass(frozen=True)
class Contest:
    """One group's solvers on one metric. `duels` has each pair once, in the solvers' order."""

    solvers: tuple[str, ...]
    duels: Mapping[tuple[str, str], Duel]
    distrusted: Collection[str] = ()  # the solvers whose heuristics failed their audits

    def among(self, solvers: Collection[str]) -> Self:
        """The contest between some of the solvers. Their duels stay as they are."""
        return replace(self, solvers=tuple(solver for solver in self.solvers if solver in solvers))

    def duel(self, solver: str, other: str) -> Duel:
        """One solver against another."""
        if (solver, other) in self.duels:
            return self.duels[solver, other]
        return self.duels[other, solver].flipped()

    @cached_property
    def ranks(self) -> dict[str, int]:
        """1 + the number of solvers that beat each, with the best first.

        A solver with no answer ranks behind any that has one, however few the instances are.
        A distrusted solver has no rank, unless every solver is distrusted.
        """
        ranked = [solver for solver in self.solvers if solver not in self.distrusted]
        ranked = ranked or list(self.solvers)
        keys = {}
        for solver in ranked:
            rivals = [self.duel(other, solver) for other in ranked if other != solver]
            beaten_by = sum(duel.is_won or duel.answers_alone for duel in rivals)
            behind = sum((duel.gap, duel.lead) > (0, 0) for duel in rivals)
            keys[solver] = beaten_by, behind
        order = sorted(ranked, key=keys.__getitem__)
        least = keys[order[0]][0]  # over 0 only if solvers beat each other in a circle
        return {solver: 1 + keys[solver][0] - least for solver in order}

    @property
    def leader(self) -> str:
        """The first solver of the ranking, whether or not its lead is clear."""
        return next(iter(self.ranks))

    @cached_property
    def rivals(self) -> dict[str, Duel]:
        """The leader's duel with each other ranked solver, in the order of the ranking."""
        leader = self.leader
        return {rival: self.duel(leader, rival) for rival in self.ranks if rival != leader}

    @property
    def winner(self) -> str | None:
        """The leader, if it is not alone and beat every ranked rival."""
        beat_all = all(duel.is_won for duel in self.rivals.values())
        return self.leader if len(self.solvers) > 1 and beat_all else None

    @property
    def best(self) -> str | None:
        """The winner, if it is also clearly better in the metric wherever that can be judged.

        It cannot be judged against a rival that failed on most of what the winner answered.
        """
        for duel in self.rivals.values():
            if not duel.is_clearly_better and duel.estimate.pairs > duel.only_solver:
                return None
        return self.winner if self.rivals else None


def contests_of(
    groups: Mapping[int, Group], metric: Metric, distrusted: Collection[str] = ()
) -> dict[int, Contest]:
    """Compare every two solvers in every group. Holm's correction spans all these tests."""
    duels = {}
    for number, group in groups.items():
        for pair in combinations(group.solvers, 2):
            duels[number, pair] = group.duel(*pair, metric)
    p_values = np.array([(_p_of_ratio(duel), duel.gap_p) for duel in duels.values()])
    factors = holm_factors(p_values.ravel()).reshape(-1, 2).tolist()
    corrected: dict[int, dict[tuple[str, str], Duel]] = {number: {} for number in groups}
    for ((number, pair), duel), (factor, gap_factor) in zip(duels.items(), factors, strict=True):
        corrected[number][pair] = replace(duel, correction=factor, gap_p=duel.gap_p * gap_factor)
    return {
        number: Contest(tuple(group.solvers), corrected[number], distrusted)
        for number, group in groups.items()
    }


def _p_of_ratio(duel: Duel) -> float:
    """A ratio that has no error cannot be significant by chance, so it is not a test."""
    return duel.estimate.p if duel.estimate.error else np.nan


def shortest_of(cost: Contest, quality: Contest) -> str:
    """The ranked solver with the best paths. Among equals it is the one ranked highest in cost."""
    shortest = cost.leader
    for solver in cost.rivals:
        if quality.duel(solver, shortest).lead > 0:
            shortest = solver
    return shortest


def is_trade_off(cost: Contest, quality: Contest) -> bool:
    """Whether the leader in cost saves by finding worse paths, and either of the two is clear."""
    shortest = shortest_of(cost, quality)
    if shortest == cost.leader:
        return False
    saving = cost.duel(cost.leader, shortest)
    better_paths = quality.duel(shortest, cost.leader)
    if saving.lead <= 0 or better_paths.lead <= 0:
        return False
    return saving.is_clearly_better or better_paths.is_clearly_better
