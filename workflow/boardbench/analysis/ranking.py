"""Who wins a group: the solver that beats every other one, each on all that the two share."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import reduce

import numpy as np
import pandas as pd

from boardbench.analysis import inference
from boardbench.analysis.comparison import Group, Ratio
from boardbench.analysis.inference import FEWEST_PAIRS, LEVEL
from boardbench.metrics import PATH_LENGTH, SUCCESS, Metric
from boardsearch.outcome import Status


@dataclass(frozen=True)
class Duel:
    """The leader against one rival. Each sign is 1 where the leader is shown to be the better."""

    rival: str
    successes: tuple[float, float]  # the shares that the leader and the rival answered
    answer_gap: float  # their difference, leaving out time-outs that are within the machine's noise
    answer_sign: int
    lead: Ratio  # in the metric, on what both answered; over 1 if the leader is the better
    p: float  # of whichever difference is the clearer; NaN with too few pairs

    @property
    def won(self) -> bool:
        """By answering more; or by the metric, while answering no fewer."""
        return self.answer_sign > 0 or (self.lead.sign > 0 and self.answer_gap >= 0)


@dataclass(frozen=True)
class Verdict:
    """The solver that is ahead, and its duels with the others, the closest first."""

    leader: str
    duels: tuple[Duel, ...]

    @property
    def winner(self) -> str | None:
        """The leader, if it beat every rival."""
        return self.leader if self.duels and all(duel.won for duel in self.duels) else None

    @property
    def tied(self) -> list[str]:
        """The leader, and the rivals that it did not beat once Holm's correction is made."""
        doubtful = inference.holm(pd.Series([duel.p for duel in self.duels], dtype=float)) >= LEVEL
        pairs = zip(self.duels, doubtful, strict=True)
        return [self.leader, *(duel.rival for duel, doubt in pairs if doubt or not duel.won)]


def verdict(group: Group, metric: Metric, random: Collection[str] = ()) -> Verdict:
    """`random` are the solvers whose counts and failures depend on the seed."""

    def ahead(one: str, other: str) -> str:
        duel = _duel(group, one, other, metric, random)
        return other if (duel.answer_gap, np.nan_to_num(duel.lead.ratio, nan=1)) < (0, 1) else one

    # A solver that does not report the metric comes last, so that it leads only by answering more.
    solvers = sorted(group.solvers, key=lambda s: np.isnan(group.paired(metric.name, s)[0]).all())
    leader = reduce(ahead, solvers)
    duels = [_duel(group, leader, rival, metric, random) for rival in solvers if rival != leader]
    return Verdict(leader, tuple(sorted(duels, key=_distance)))


def _distance(duel: Duel) -> tuple[bool, float, float]:
    behind = duel.answer_gap if duel.answer_sign else 0
    return duel.won, behind, np.nan_to_num(duel.lead.ratio, nan=np.inf)


def _duel(group: Group, leader: str, rival: str, metric: Metric, random: Collection[str]) -> Duel:
    differences = np.subtract(*group.successes(leader, rival)).round(12)
    if not (metric.spent or metric == SUCCESS):
        differences[:] = 0  # failing says nothing of path length or memory, and PAR2 charges for it
    few = len(differences) < FEWEST_PAIRS
    gap, p = float(differences.sum().round(9)), np.nan
    if few:
        unlucky = rival in random and Status.GAVE_UP in list(group.paired("status", rival)[0])
        shown = (np.sign(gap) * differences >= 0).all() and not unlucky
    else:
        shown = (p := inference.signed_rank_p(differences)) < LEVEL
    pair = (rival, leader) if metric.less_is_better else (leader, rival)
    lead = Ratio(0) if metric == SUCCESS else group.ratio(*pair, metric)
    by_chance = not metric.timed and (leader in random or rival in random)
    if lead.pairs < FEWEST_PAIRS and (by_chance or not few):
        lead = lead._replace(sign=0)
    ours, theirs = (
        float(success.mean()) if len(success) else np.nan
        for success in group.paired("success", leader, rival)
    )
    sign = int(np.sign(gap)) * bool(shown)
    return Duel(rival, (ours, theirs), gap, sign, lead, float(np.fmin(p, lead.p)))


def trade_off(group: Group, found: Verdict, metric: Metric) -> pd.DataFrame | None:
    """If the cheapest solvers pay with longer paths: what each solver gains and loses.

    The first row is the cheapest solver among those with the shortest paths. `length` and `cost`
    are ratios to it, on the instances that both answered. Then come the solvers that no other
    beats in both, by rising length.
    """

    def lengths(solver: str, other: str) -> float:
        return float(np.nan_to_num(group.ratio(solver, other, PATH_LENGTH).ratio, nan=1).round(9))

    if metric in (PATH_LENGTH, SUCCESS):
        return None
    by_cost = [found.leader, *(duel.rival for duel in found.duels)]
    shortest = reduce(lambda one, other: other if lengths(other, one) < 1 else one, by_cost)
    if lengths(found.leader, shortest) <= 1:
        return None
    rows = []
    for solver in by_cost:
        cost = group.ratio(solver, shortest, metric)
        success = group.paired("success", solver)[0].mean()
        rows.append((solver, lengths(solver, shortest), cost.ratio, cost.sign, success))
    table = pd.DataFrame(rows, columns=["solver", "length", "cost", "sign", "success"])
    first, others = table[table.solver == shortest], table[table.length > 1].dropna()
    others = others.sort_values(["length", "cost"], kind="stable")
    cheaper = others.cost < others.cost.cummin().shift(fill_value=1).clip(upper=1)
    return pd.concat([first, others[cheaper | (others.solver == found.leader)]], ignore_index=True)
