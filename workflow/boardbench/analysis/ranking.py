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
from boardbench.analysis.inference import FEWEST_PAIRS, LEVEL, Floats
from boardbench.metrics import SUCCESS, Metric
from boardsearch.core.result import Status


@dataclass(frozen=True)
class Duel:
    """The leader against one rival. Each sign is 1 where the leader is shown to be the better."""

    rival: str
    successes: tuple[float, float]  # the shares that the leader and the rival answered
    # How many more instances the leader answered, ignoring time-outs within the machine's noise.
    answer_gap: float
    answer_sign: int
    lead: Ratio  # in the metric, on the instances that both answered; over 1 favours the leader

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

    def lacks_metric(solver: str) -> bool:
        return bool(np.isnan(group.paired(metric.name, solver)[0]).all())

    def ahead(one: str, other: str) -> str:
        """The solver that answered more, or else is better in the metric. `one` wins a tie."""
        duel = _duel(group, one, other, metric, random)
        lead = np.nan_to_num(duel.lead.ratio, nan=1)
        return other if (duel.answer_gap, lead) < (0, 1) else one

    # A solver that does not report the metric comes last, so that it leads only by answering more.
    solvers = sorted(group.solvers, key=lacks_metric)
    leader = reduce(ahead, solvers)
    duels = [_duel(group, leader, rival, metric, random) for rival in solvers if rival != leader]
    return Verdict(leader, tuple(sorted(duels, key=_distance)))


def _distance(duel: Duel) -> tuple[bool, float, float]:
    """A sort key that puts the leader's closest rival first."""
    behind = duel.answer_gap if duel.answer_sign else 0
    return duel.won, behind, np.nan_to_num(duel.lead.ratio, nan=np.inf)


def _duel(group: Group, leader: str, rival: str, metric: Metric, random: Collection[str]) -> Duel:
    either_is_random = leader in random or rival in random
    if either_is_random and group.by_run:
        group = group.by_run
    if metric == SUCCESS:
        lead = Ratio(0)
    elif metric.less_is_better:
        lead = group.ratio(rival, leader, metric)
    else:
        lead = group.ratio(leader, rival, metric)
    differences = np.subtract(*group.successes(leader, rival)).round(12)
    if lead.pairs and not metric.spent:
        differences[:] = 0  # failing says nothing of path length or memory, and PAR2 charges for it
    few_trials = len(differences) < FEWEST_PAIRS
    gap = float(differences.sum().round(9))
    if few_trials:
        unlucky = rival in random and Status.GAVE_UP in list(group.paired("status", rival)[0])
        gap_is_clear = (np.sign(gap) * differences >= 0).all() and not unlucky
    else:
        gap_is_clear = inference.signed_rank_p(differences) < LEVEL
    # A lead on too few pairs to test counts only if the solvers also share too few trials to test.
    # Even then, if either solver is random, the lead counts only in a timed metric.
    accepts_untested_lead = few_trials and (metric.timed or not either_is_random)
    if lead.pairs < FEWEST_PAIRS and not accepts_untested_lead:
        lead = lead._replace(sign=0)
    ours, theirs = group.paired("success", leader, rival)
    answer_sign = int(np.sign(gap)) if gap_is_clear else 0
    return Duel(rival, (_mean(ours), _mean(theirs)), gap, answer_sign, lead)


def _mean(values: Floats) -> float:
    return float(values.mean()) if len(values) else np.nan


def course(verdicts: Sequence[Verdict], blur: float) -> Course | None:
    """How the winner's lead over the runner-up changes from group to group.

    A lead without an interval is taken to be accurate to within the factor `blur`. The runner-up
    may differ between groups, so the result is None unless the lead over one fixed rival shows the
    same trend.
    """
    found = _course([verdict.duels[0].lead for verdict in verdicts], blur)
    leads = [_leads_by_rival(verdict) for verdict in verdicts]
    for rival in leads[-1]:
        if all(rival in group_leads for group_leads in leads):
            over_fixed_rival = _course([group_leads[rival] for group_leads in leads], blur)
            return found if over_fixed_rival == found else None
    return None


def _leads_by_rival(found: Verdict) -> dict[str, Ratio]:
    """The leader's lead over each rival that it could be compared with, the closest first."""
    return {duel.rival: duel.lead for duel in found.duels if duel.lead.pairs}


def _course(leads: Sequence[Ratio], blur: float) -> Course:
    def above(one: Ratio, other: Ratio) -> bool:
        """Whether the interval of `one` lies wholly above the interval of `other`."""
        low = one.ratio / blur if np.isnan(one.low) else one.low
        high = other.ratio * blur if np.isnan(other.high) else other.high
        return low > high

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
    shortest = measured[0]
    for solver in measured[1:]:
        if ratio(solver, shortest) < 1:
            shortest = solver
    return {solver: ratio(solver, shortest) for solver in (shortest, *measured)}


def trade_off(group: Group, found: Verdict, metric: Metric) -> pd.DataFrame | None:
    """The trade-off table, if some solver saves on the metric by finding longer paths.

    Either the saving or the extra length must be significant; otherwise the result is None.

    The first row is the cheapest solver among those with the shortest paths. `length` and `cost`
    are ratios to that solver, on the instances that both answered. Then come the solvers that no
    other beats in both length and cost, by rising length.
    """
    if metric in (group.quality, SUCCESS):
        return None
    solvers = [found.leader, *(duel.rival for duel in found.duels)]
    # When a solver breaks its bound, its longest paths are the ones that become invalid. Its other
    # paths would flatter it, so it is left out.
    sound = [solver for solver in solvers if not _has_invalid_run(group, solver)]
    table = _lengths_and_costs(group, sound, metric)
    others = table[table.length > 1].dropna().sort_values(["length", "cost"], kind="stable")
    wins = others.solver == found.winner
    clearly_longer = [
        group.ratio(solver, table.solver[0], group.quality).sign > 0 for solver in others.solver
    ]
    trades = wins | (others.sign < 0) | ((others.cost < 1) & np.array(clearly_longer, bool))
    if not trades.any():
        return None
    least_cost_so_far = others.cost.cummin().shift(fill_value=1).clip(upper=1)
    cheaper = others.cost < least_cost_so_far
    return pd.concat([table[:1], others[cheaper | wins]], ignore_index=True)


def _has_invalid_run(group: Group, solver: str) -> bool:
    return bool((group.paired("status", solver)[0] == Status.INVALID).any())


def _lengths_and_costs(group: Group, solvers: Sequence[str], metric: Metric) -> pd.DataFrame:
    """Each solver's path length and cost relative to the first row, which has the best paths."""
    lengths = relative_lengths(group, solvers)
    rows = []
    for solver, length in lengths.items():
        shortest = next(iter(lengths))
        cost = group.ratio(solver, shortest, metric)
        success = group.paired("success", solver)[0].mean()
        rows.append((solver, length, cost.ratio, cost.sign, success))
    return pd.DataFrame(rows, columns=["solver", "length", "cost", "sign", "success"])
