"""The one or two sentences that say what an experiment shows. Each number is in its ranking."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import pandas as pd

from boardbench.metrics import MEMORY, PATH_COST, PATH_LENGTH, SUCCESS, TIME
from boardbench.presentation.escaping import one_line
from boardbench.presentation.wording import amount, out_of, ratio
from boardbench.report.standings import EXPECTED, LOWER_BOUND, Outcome, Standings

# These two markers enclose each solver's name in a sentence, so that a page can highlight the name.
NAME_START = "\x02"
NAME_END = "\x03"

MOST_WORDS = 60
_MOST_WORDS_OF_A_NAME = 10
# For each metric: what the best solver does, and how it compares with another.
_WORDS = {
    TIME: ("is the fastest", "faster"),
    MEMORY: ("needs the least memory", "less"),
    PATH_LENGTH: ("finds the shortest paths", "shorter"),
    PATH_COST: ("finds the cheapest paths", "cheaper"),
}
_WON = (Outcome.CHEAPEST, Outcome.SOLVES_MOST)


def groups_by_outcome(standings: Standings) -> list[list[int]]:
    """The groups that have the same outcome and winner, in the order in which they are told."""
    groups_with = defaultdict[tuple[Outcome, str], list[int]](list)
    for group, outcome in standings.outcomes.items():
        has_subject = outcome in (*_WON, Outcome.ALONE)
        groups_with[outcome, standings.contests[group].leader if has_subject else ""].append(group)

    def weight(key: tuple[Outcome, str]) -> tuple[bool, int, int]:
        """Later groups win a tie, as they are usually the harder ones."""
        return key[0] is not Outcome.UNSEARCHED, len(groups_with[key]), groups_with[key][-1]

    first, *others = sorted(groups_with, key=weight, reverse=True)
    # If any other group has a winner, that matters more than one which has none.
    others.sort(key=lambda key: key[0] not in _WON)
    return [groups_with[key] for key in (first, *others)]


def headline_of(standings: Standings) -> str:
    """A sentence on the most frequent outcome of a group, and one on the next if there is room."""
    tellings = [_Telling(standings, groups) for groups in groups_by_outcome(standings)[:2]]
    for later in tellings[1:]:
        later.leader = later.name(later.contest.leader)
    sentences = []
    for telling in tellings:
        sentence = _SENTENCES[standings.outcomes[telling.group]](telling)
        sentences.append(sentence[0].upper() + sentence[1:])  # a name starts with its marker
    both = " ".join(sentences)
    return both if len(both.split()) <= MOST_WORDS else sentences[0]


def _marked(name: str) -> str:
    words = one_line(name).split()
    if len(words) > _MOST_WORDS_OF_A_NAME:
        # The end is kept, since that is where two long names usually differ.
        words[_MOST_WORDS_OF_A_NAME - 4 : -3] = ["…"]
    return NAME_START + " ".join(words) + NAME_END


class _Telling:
    """The words for some groups that have the same outcome. Figures are from the last of them."""

    def __init__(self, standings: Standings, groups: Sequence[int]) -> None:
        self.standings = standings
        self.metric = standings.metric
        self.groups = groups
        self.group = groups[-1]
        self.contest = standings.contests[self.group]
        self.leader = _marked(standings.section.names[self.contest.leader])
        self.at = standings.places.at(groups)
        self.at_last = standings.places.at([self.group]) if len(groups) > 1 else ""
        self.best, self.better = _WORDS.get(
            self.metric, (f"needs the fewest {self.metric.noun}", "fewer")
        )

    def name(self, solver: str) -> str:
        """A solver's name after the leader's, without the parts that all the names share."""
        names = self.standings.section.names
        parts = names[solver].split(", ")
        shared = set(parts).intersection(*(name.split(", ") for name in names.values()))
        return _marked(", ".join(part for part in parts if part not in shared) or names[solver])

    @property
    def rival(self) -> str:
        return self.standings.closest_rival(self.group)

    def row(self, solver: str) -> pd.Series:
        return self.standings.row(self.group, solver)

    def solved(self, solver: str) -> str:
        return out_of(self.row(solver).solved, self.row(solver).runs)


def _cheapest(telling: _Telling) -> str:
    standings = telling.standings
    rows = [standings.row(group, standings.closest_rival(group)) for group in telling.groups]
    ratios = [row.ratio for row in rows]
    ends = dict.fromkeys(f"{ratio(end)}×" for end in (min(ratios), max(ratios)))
    is_same_rival = len({row.solver for row in rows}) == 1
    rival = telling.name(telling.rival) if is_same_rival else "the next best"
    text = f"{telling.leader} {telling.best}"
    if telling.row(telling.contest.leader).statistic == EXPECTED:
        text += " per success"
    text += f"{telling.at}: {' to '.join(ends)} {telling.better} than {rival}"
    if any(row.n < row.instances for row in rows):
        text += ", where both solve"
    elif len(rows) == 1 and rows[0].low < rows[0].high:
        text += f" (interval {ratio(rows[0].low)} to {ratio(rows[0].high)})"
    return f"{text}."


def _solves_most(telling: _Telling) -> str:
    rows = telling.standings.rows
    rows = rows[rows.group.isin(telling.groups)]
    if (rows.runs == 1).all() and rows.solved.sum() == len(telling.groups):
        return f"only {telling.leader} finds an answer{telling.at}."
    return (
        f"{telling.leader} solves the most{telling.at}: {telling.solved(telling.contest.leader)}"
        f"{telling.at_last}, against {telling.solved(telling.rival)} for "
        f"{telling.name(telling.rival)}."
    )


def _trade_off(telling: _Telling) -> str:
    leader = telling.contest.leader
    shortest = telling.standings.shortest(telling.group)
    duel = telling.contest.duel(leader, shortest)
    other = telling.name(shortest)
    factor = ratio(telling.row(shortest).ratio)
    worse = "as long" if telling.standings.section.quality == PATH_LENGTH else "as costly"
    paths = f"for paths {ratio(telling.row(leader).path_ratio)}× {worse}"
    if duel.answers_differ:
        gain = f"solves {telling.solved(leader)} against {telling.solved(shortest)} for {other}"
        paths += " where both solve"
    elif not duel.is_clearly_better:
        gain = f"may save {telling.metric.noun} over {other}"
    elif telling.metric == TIME:
        gain = f"is {factor}× faster than {other}"
    else:
        gain = f"needs {factor}× {telling.better} {telling.metric.noun} than {other}"
    return f"There is a trade-off{telling.at}:{telling.at_last} {telling.leader} {gain}, {paths}."


def _equal(telling: _Telling) -> str:
    """It quotes the group and the rival with the widest margin."""
    standings = telling.standings
    equals = []
    for group in telling.groups:
        contest = standings.contests[group]
        for rival, duel in contest.rivals.items():
            if duel.equal_within:
                equals.append(({contest.leader, rival}, duel))
    widest = max((duel for _, duel in equals), key=lambda duel: duel.equal_within or 1)
    involved = set().union(*(solvers for solvers, _ in equals))
    who = "the solvers ranked first"
    if len(involved) == 2:
        [other] = involved - {telling.contest.leader}
        who = f"{telling.leader} and {telling.name(other)}"
    return f"{who} are equal in {telling.metric.noun}{telling.at}, {standings.equality(widest)}."


def _undecided(telling: _Telling) -> str:
    leader = telling.contest.leader
    rival = telling.rival
    other = telling.name(rival)
    row = telling.row(rival)
    duel = telling.contest.duel(rival, leader)
    if duel.answers_differ:
        figures = f"solves {telling.solved(leader)} against {telling.solved(rival)} for {other}"
        if duel.is_clearly_better:
            figures += f", which has {ratio(row.ratio)}× the {telling.metric.noun} where both solve"
    elif row.low < row.high:
        figures = f"is ahead, but {other} has between {ratio(row.low)}× and {ratio(row.high)}× its"
        figures += f" {telling.metric.noun}"
    else:
        figures = f"and {other} have too few results in common"
    need = telling.standings.need(telling.group, rival)
    return (
        f"The ranking by {telling.metric.noun} is undecided{telling.at}:{telling.at_last} "
        f"{telling.leader} {figures}; a verdict needs {need}."
    )


def _alone(telling: _Telling) -> str:
    leader = telling.contest.leader
    row = telling.row(leader)
    metric = telling.metric
    subject = telling.leader
    if len(telling.contest.solvers) > 1:
        subject = f"only {subject} passed its audit; it"
    text = (
        f"{subject} solves {telling.solved(leader)}{telling.standings.places.at([telling.group])}"
    )
    if metric != SUCCESS and pd.notna(row[metric.name]) and row.statistic != LOWER_BOUND:
        cost = amount(row[metric.name], metric)
        if not metric.resolution:  # a time or an amount of memory has its unit already
            cost += f" {metric.noun}" if metric.spent else f" in {metric.noun}"
        if row.statistic == EXPECTED:
            text += f", at an expected {cost} per success"
        else:
            text += f", with a geometric mean of {cost}" if row.n > 1 else f", with {cost}"
    return f"{text}."


_SENTENCES: dict[Outcome, Callable[[_Telling], str]] = {
    Outcome.CHEAPEST: _cheapest,
    Outcome.SOLVES_MOST: _solves_most,
    Outcome.TRADE_OFF: _trade_off,
    Outcome.EQUAL: _equal,
    Outcome.UNDECIDED: _undecided,
    Outcome.ALONE: _alone,
    Outcome.UNANSWERED: lambda telling: f"No solver gave an answer{telling.at}.",
    Outcome.UNSEARCHED: lambda telling: f"There is nothing to search{telling.at}.",
}
