"""Finds a group's winner: the solver that beats each other one on the instances they share."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import reduce
from itertools import combinations

import numpy as np
import pandas as pd

from boardbench.analysis import inference
from boardbench.analysis.comparison import Group, Ratio
from boardbench.analysis.inference import FEWEST_PAIRS, LEVEL
from boardbench.metrics import SUCCESS, Metric
from boardsearch.core.result import Status


@dataclass(frozen=True)
class Duel:
    """The leader against one rival. Each sign is 1 where the leader is shown to be the better."""

    rival: str
    successes: tuple[float, float]  # the shares that the leader and the rival answered
    answer_gap: float  # their difference, leaving out time-outs that are within the machine's noise
    answer_sign: int
    lead: Ratio  # in the metric, on what both answered; over 1 if the leader is the better

    @property
    def won(self) -> bool:
        """Whether the leader won: by answering more, or by the metric while answering no fewer."""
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
    def best(self) -> str | None:
        """The winner, if it also beats, on the metric itself, each rival that answers over half."""
        apart = all(duel.lead.sign > 0 or duel.successes[1] <= 0.5 for duel in self.duels)
        return self.winner if apart else None

    @property
    def tied(self) -> list[str]:
        """The leader, and the rivals that it did not beat."""
        return [self.leader, *(duel.rival for duel in self.duels if not duel.won)]


class Course(Enum):
    """How a lead changes along an ordered grouping."""

    GROWS = auto()
    SHRINKS = auto()
    PEAKS = auto()
    UNCLEAR = auto()


def verdict(group: Group, metric: Metric, random: Collection[str] = ()) -> Verdict:
    """Find a group's leader and compare it with each rival. `random` names the seeded solvers."""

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
    by_chance = leader in random or rival in random
    group = group.by_run if by_chance and group.by_run else group
    pair = (rival, leader) if metric.less_is_better else (leader, rival)
    lead = Ratio(0) if metric == SUCCESS else group.ratio(*pair, metric)
    differences = np.subtract(*group.successes(leader, rival)).round(12)
    if lead.pairs and not metric.spent:
        differences[:] = 0  # failing says nothing of path length or memory, and PAR2 charges for it
    few = len(differences) < FEWEST_PAIRS
    gap = float(differences.sum().round(9))
    if few:
        unlucky = rival in random and Status.GAVE_UP in list(group.paired("status", rival)[0])
        shown = (np.sign(gap) * differences >= 0).all() and not unlucky
    else:
        shown = inference.signed_rank_p(differences) < LEVEL
    if lead.pairs < FEWEST_PAIRS and (not few or (by_chance and not metric.timed)):
        lead = lead._replace(sign=0)
    ours, theirs = (
        float(success.mean()) if len(success) else np.nan
        for success in group.paired("success", leader, rival)
    )
    return Duel(rival, (ours, theirs), gap, int(np.sign(gap)) if shown else 0, lead)


def course(verdicts: Sequence[Verdict], blur: float) -> Course | None:
    """How the winner's lead over the runner-up changes from group to group.

    A lead without an interval is taken to be accurate to within the factor `blur`. The runner-up
    may differ between groups, so the result is None unless the lead over one fixed rival shows the
    same trend.
    """
    found = _course([verdict.duels[0].lead for verdict in verdicts], blur)
    leads = [{duel.rival: duel.lead for duel in v.duels if duel.lead.pairs} for v in verdicts]
    constant = [rival for rival in leads[-1] if all(rival in each for each in leads)]
    return (
        found
        if constant and _course([each[constant[0]] for each in leads], blur) == found
        else None
    )


def _course(leads: Sequence[Ratio], blur: float) -> Course:
    def above(one: Ratio, other: Ratio) -> bool:
        low = one.ratio / blur if np.isnan(one.low) else one.low
        return low > (other.ratio * blur if np.isnan(other.high) else other.high)

    widest = max(leads, key=lambda lead: lead.ratio)
    for found, ordered in ((Course.GROWS, leads), (Course.SHRINKS, leads[::-1])):
        steady = not any(above(earlier, later) for earlier, later in combinations(ordered, 2))
        if steady and ordered[-1] is widest and above(widest, ordered[0]):
            return found
    return Course.PEAKS if above(widest, leads[0]) and above(widest, leads[-1]) else Course.UNCLEAR


def relative_lengths(group: Group, solvers: Sequence[str]) -> dict[str, float]:
    """Each solver's path length or cost relative to the best solver's, which is listed first."""

    def ratio(solver: str, other: str) -> float:
        return round(group.ratio(solver, other, group.quality).ratio, 9)

    measured = [solver for solver in solvers if not np.isnan(ratio(solver, solver))]
    if not measured:
        return {}
    shortest = reduce(lambda one, other: other if ratio(other, one) < 1 else one, measured)
    return {solver: ratio(solver, shortest) for solver in (shortest, *measured)}


def trade_off(group: Group, found: Verdict, metric: Metric) -> pd.DataFrame | None:
    """The trade-off table, if some solver saves on the metric by finding longer paths.

    Either the saving or the extra length must be significant; otherwise the result is None.

    The first row is the cheapest solver among those with the shortest paths. `length` and `cost`
    are ratios to it, on the instances that both answered. Then come the solvers that no other
    beats in both, by rising length.
    """
    if metric in (group.quality, SUCCESS):
        return None
    # A solver that broke its bound has lost just its longest paths, so the rest would flatter it.
    solvers = [found.leader, *(duel.rival for duel in found.duels)]
    sound = [one for one in solvers if not (group.paired("status", one)[0] == Status.INVALID).any()]
    lengths = relative_lengths(group, sound)
    rows = []
    for solver, length in lengths.items():
        cost = group.ratio(solver, next(iter(lengths)), metric)
        rows.append(
            (solver, length, cost.ratio, cost.sign, group.paired("success", solver)[0].mean())
        )
    table = pd.DataFrame(rows, columns=["solver", "length", "cost", "sign", "success"])
    others = table[table.length > 1].dropna().sort_values(["length", "cost"], kind="stable")
    wins = others.solver == found.winner
    longer = [
        group.ratio(solver, table.solver[0], group.quality).sign > 0 for solver in others.solver
    ]
    if not (wins | (others.sign < 0) | ((others.cost < 1) & np.array(longer, bool))).any():
        return None
    cheaper = others.cost < others.cost.cummin().shift(fill_value=1).clip(upper=1)
    return pd.concat([table[:1], others[cheaper | wins]], ignore_index=True)
