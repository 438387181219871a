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


def headline_of(standings: Standings) -> str:
    """A sentence on the most frequent outcome of a group, and one on the next if there is room."""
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
    tellings = [_Telling(standings, groups_with[key]) for key in [first, *others[:1]]]
    if others and first[1] and first[1] == others[0][1]:
        tellings[1].leader = "it"
    sentences = []
    for telling in tellings:
        sentence = _SENTENCES[standings.outcomes[telling.group]](telling)
        sentences.append(sentence[0].upper() + sentence[1:])  # a name starts with its marker
    both = " ".join(sentences)
    return both if len(both.split()) <= MOST_WORDS else sentences[0]


def _marked(name: str) -> str:
    words = one_line(name).split()
    if len(words) > _MOST_WORDS_OF_A_NAME:
        words[_MOST_WORDS_OF_A_NAME - 1 :] = ["…"]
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
    return (
        f"{telling.leader} solves the most{telling.at}: {telling.solved(telling.contest.leader)}"
        f"{telling.at_last}, against {telling.solved(telling.rival)} for "
        f"{telling.name(telling.rival)}."
    )


def _trade_off(telling: _Telling) -> str:
    shortest = telling.standings.shortest(telling.group)
    factor = ratio(telling.row(shortest).ratio)
    saving = f"needs {factor}× {telling.better} {telling.metric.noun}"
    if telling.metric == TIME:
        saving = f"is {factor}× faster"
    path_ratio = ratio(telling.row(telling.contest.leader).path_ratio)
    worse = "as long" if telling.standings.section.quality == PATH_LENGTH else "as costly"
    where = (
        ", where both solve" if telling.row(shortest).n < telling.row(shortest).instances else ""
    )
    return (
        f"There is a trade-off{telling.at}:{telling.at_last} {telling.leader} {saving} than "
        f"{telling.name(shortest)}, for paths {path_ratio}× {worse}{where}."
    )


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
    rival = telling.rival
    row = telling.row(rival)
    leader = telling.contest.leader
    figures = ""
    if telling.contest.rivals[rival].gap:
        figures = f"they solve {telling.solved(leader)} and {telling.solved(rival)}"
    elif row.low < row.high:
        ends = f"{ratio(row.low)} to {ratio(row.high)}"
        figures = f"their ratio in {telling.metric.noun} may be {ends}"
    if figures:
        figures += f"{telling.at_last}, and "
    need = telling.standings.need(telling.group, rival)
    return (
        f"{telling.leader} against {telling.name(rival)} is undecided{telling.at}: "
        f"{figures}a verdict needs {need}."
    )


def _alone(telling: _Telling) -> str:
    leader = telling.contest.leader
    row = telling.row(leader)
    metric = telling.metric
    at = telling.standings.places.at([telling.group])
    text = f"{telling.leader} solves {telling.solved(leader)}{at}"
    if metric != SUCCESS and pd.notna(row[metric.name]) and row.statistic != LOWER_BOUND:
        cost = amount(row[metric.name], metric)
        if not metric.resolution:  # a time or an amount of memory has its unit already
            cost += f" {metric.noun}" if metric.spent else f" in {metric.noun}"
        if row.statistic == EXPECTED:
            text += f", at an expected {cost} per success"
        else:
            text += f", with a geometric mean of {cost}" if row.n > 1 else f", with {cost}"
    if len(telling.contest.solvers) > 1:
        text += ", and every other solver failed its audit"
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
