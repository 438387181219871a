"""Where each solver stands in each group. The headline, the ranking and its figure show this."""

import math
from enum import Enum, auto
from typing import Any

import numpy as np
import pandas as pd

from boardbench.analysis import ranking, summary
from boardbench.analysis.duel import Duel
from boardbench.analysis.ranking import Contest
from boardbench.metrics import PATH_COST, PATH_LENGTH, SUCCESS, TIME
from boardbench.presentation.section import MOST_GROUPS_TESTED, Section
from boardbench.report.advice import what_would_decide
from boardbench.report.places import Places
from boardsearch.core.result import LIMIT_OF

# The kinds of value in the ranking's column of costs.
GEOMEAN = "geomean"
EXPECTED = "expected"
LOWER_BOUND = "lower bound"

_LOSSES = {TIME: "slower", PATH_LENGTH: "longer", PATH_COST: "costlier"}


class Outcome(Enum):
    """How a group's contest ended."""

    CHEAPEST = auto()  # the winner is clearly better in the metric than its closest rival
    SOLVES_MOST = auto()
    TRADE_OFF = auto()
    EQUAL = auto()
    UNDECIDED = auto()
    ALONE = auto()  # only one solver is ranked
    UNANSWERED = auto()
    UNSEARCHED = auto()  # every instance is solved already, or ruled out without a search


# The verdict on a leader that does not win.
_WITHOUT_A_WINNER = {
    Outcome.ALONE: "alone",
    Outcome.TRADE_OFF: "trade-off",
    Outcome.EQUAL: "equal first",
    Outcome.UNDECIDED: "no clear lead",
}


class Standings:
    """An experiment's ranking by its groups, or by size if those are too many to test.

    `rows` has one for each group and solver, with the best first. A ratio is to the group's leader.
    """

    def __init__(self, section: Section) -> None:
        self.section = section
        self.metric = section.rank_by
        self.by = section.by
        if len(section.places(*self.by)) > MOST_GROUPS_TESTED:
            self.by = ["size"] if section.runs["size"].nunique() <= MOST_GROUPS_TESTED else []
        self.places = Places(section.places(*self.by))
        self.contests = section.contests(self.metric, *self.by)
        self.qualities: dict[int, Contest] = {}  # only where a worse path may save effort
        if self.metric not in (section.quality, SUCCESS) and section.paths_differ:
            self.qualities = section.contests(section.quality, *self.by)
        compared = section.compared(*self.by)
        self._unsearched = compared.groupby("group").trivial.all()
        self._coverage = summary.coverage(compared, self.by).set_index(["group", "solver"])
        self._averages = None
        if self.metric != SUCCESS:
            averages = summary.averages(compared, self.by, self.metric)
            self._averages = averages.set_index(["group", "solver"])
        times = compared.time.where(compared.covered)
        self._seconds = times.groupby(compared.solver, observed=True).sum()
        self._keys = compared[["group", "instance_key"]]
        self.outcomes = {group: self._outcome(group) for group in self.contests}
        rows = pd.DataFrame(row for group in self.contests for row in self._rows_of(group))
        rows = rows.astype({"solver": section.runs.solver.dtype, "rank": "Int64"})
        self.rows = section.places(*self.by).reset_index().merge(rows, on="group")

    def row(self, group: int, solver: str) -> pd.Series:
        """One solver's row in one group."""
        return self.rows[(self.rows.group == group) & (self.rows.solver == solver)].iloc[0]

    def closest_rival(self, group: int) -> str:
        """The leader's rival that decides the outcome: one that is undecided, if there is any."""
        rivals = self.contests[group].rivals

        def distance(rival: str) -> tuple[bool, bool]:
            return rivals[rival].is_won, rivals[rival].equal_within is not None

        return min(rivals, key=distance)

    def shortest(self, group: int) -> str:
        """The solver with the best paths."""
        return ranking.shortest_of(self.contests[group], self.qualities[group])

    def _outcome(self, group: int) -> Outcome:
        contest = self.contests[group]
        if self._unsearched[group]:
            return Outcome.UNSEARCHED
        if not self._coverage.solved[group].any():
            return Outcome.UNANSWERED
        if not contest.rivals:
            return Outcome.ALONE
        if self.qualities and ranking.is_trade_off(contest, self.qualities[group]):
            return Outcome.TRADE_OFF
        duel = contest.rivals[self.closest_rival(group)]
        if duel.is_won:
            return Outcome.SOLVES_MOST if duel.answers_clearly_more else Outcome.CHEAPEST
        return Outcome.UNDECIDED if duel.equal_within is None else Outcome.EQUAL

    def _rows_of(self, group: int) -> list[dict[str, Any]]:
        contest = self.contests[group]
        has_winner = self.outcomes[group] in (Outcome.CHEAPEST, Outcome.SOLVES_MOST, Outcome.ALONE)
        winner = contest.winner if has_winner else None
        if winner and not self._coverage.solved[group, winner]:
            winner = None
        rows = []
        for solver in dict.fromkeys([*contest.ranks, *contest.solvers]):
            counts = self._coverage.loc[group, solver]
            row = {
                "group": group,
                "solver": solver,
                "rank": contest.ranks.get(solver),
                "winner": solver == winner,
                **{name: int(counts[name]) for name in ("solved", "runs", "instances")},
                **self._cost(group, solver),
                **self._ratio(group, solver),
                "ratio_is_bound": False,
            }
            if self.qualities:
                row |= self._path_ratio(group, solver)
            rows.append(row | {"verdict": self._verdict(group, solver, winner)})
        if self.metric.timed:
            self._scale_to_turns(group, rows)
        for row in rows[1:]:
            self._bound_ratio(group, row, rows[0])
        return rows

    def _scale_to_turns(self, group: int, rows: list[dict[str, Any]]) -> None:
        """Scale the leader's time to that of its turns, and the others' by their ratios to it."""
        leader, *others = rows
        column = self.metric.name
        turns = self.section.turns
        if turns:
            keys = self._keys[self._keys.group == group].instance_key
            leader[column] *= turns.against_runs(leader["solver"], keys)
        for row in others:
            if (
                row["pairs"]
                and LOWER_BOUND not in (leader["statistic"], row["statistic"])
                and row["n"] == leader["n"]
            ):
                row[column] = leader[column] * row["ratio"]

    def _bound_ratio(self, group: int, row: dict[str, Any], leader: dict[str, Any]) -> None:
        """Where limits stopped a solver far behind, replace its ratio by a lower bound on all.

        The ratio on the instances that it answered, which are the easy ones, would flatter it.
        """
        counts = self._coverage.loc[group, row["solver"]]
        is_stopped = counts.solved + counts[list(LIMIT_OF)].sum() == counts.runs
        if row.get("statistic") != LOWER_BOUND or leader["statistic"] == LOWER_BOUND:
            return
        duel = self.contests[group].duel(leader["solver"], row["solver"])
        if is_stopped and duel.answers_clearly_more:
            bound = row[self.metric.name] / leader[self.metric.name]
            row |= {"ratio": bound, "ratio_is_bound": True, "pairs": row["instances"]}
            row |= dict.fromkeys(["low", "high", "p"], np.nan)

    def _cost(self, group: int, solver: str) -> dict[str, Any]:
        """The solver's value of the metric, which `statistic` it is, and over `n` instances."""
        if self._averages is None:
            return {SUCCESS.name: self._coverage.coverage[group, solver]}
        averages = self._averages.loc[group, solver]
        value = averages.geomean
        statistic = GEOMEAN
        if not np.isnan(averages.least_geomean):
            value = averages.least_geomean
            statistic = LOWER_BOUND
        elif self.metric.spent and solver in self.section.repeated_random:
            statistic = EXPECTED
        return {self.metric.name: value, "statistic": statistic, "n": int(averages.n)}

    def _ratio(self, group: int, solver: str) -> dict[str, Any]:
        contest = self.contests[group]
        if solver == contest.leader:
            return {"ratio": 1.0, "low": 1.0, "high": 1.0, "p": np.nan, "pairs": np.nan}
        duel = contest.duel(solver, contest.leader)
        low, high = duel.interval
        pairs = duel.estimate.pairs
        return {"ratio": duel.ratio, "low": low, "high": high, "p": duel.p, "pairs": pairs}

    def _path_ratio(self, group: int, solver: str) -> dict[str, Any]:
        shortest = self.shortest(group)
        if solver == shortest:
            return {"path_ratio": 1.0, "path_pairs": np.nan}
        duel = self.qualities[group].duel(solver, shortest)
        return {"path_ratio": duel.ratio, "path_pairs": duel.estimate.pairs}

    def _verdict(self, group: int, solver: str, winner: str | None) -> str:
        """How a solver compares with its group's leader, in a few words."""
        contest = self.contests[group]
        outcome = self.outcomes[group]
        if solver not in contest.ranks:
            return "failed its audit"
        if outcome is Outcome.UNSEARCHED:
            return "nothing to search"
        if not self._coverage.solved[group, solver]:
            return "solves none"
        if solver == winner:
            return "wins"
        if solver == contest.leader:
            return _WITHOUT_A_WINNER[outcome]
        duel = contest.rivals[solver]
        if duel.answers_clearly_more:
            return "solves fewer"
        if duel.is_won:
            return _LOSSES.get(self.metric, f"more {self.metric.noun}")
        if duel.equal_within:
            return f"equal {self.equality(duel)}"
        return f"undecided: needs {self.need(group, solver)}"

    @staticmethod
    def equality(duel: Duel) -> str:
        """How equal two solvers are, such as "within 2%"."""
        assert duel.equal_within
        if duel.equal_within == 1:
            return "on every instance"
        return f"within {math.ceil(round(1000 * (duel.equal_within - 1), 6)) / 10:g}%"

    def need(self, group: int, rival: str) -> str:
        """What would decide between the leader and a rival."""
        contest = self.contests[group]
        pair = [contest.leader, rival]
        counts = self._coverage.loc[group].loc[pair]
        return what_would_decide(self.section, contest.rivals[rival], counts, self._seconds[pair])
