"""The sentences that say who wins each group: a win, a tie or a trade-off."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from boardbench.analysis import ranking, summary
from boardbench.analysis.comparison import Ratio
from boardbench.analysis.inference import FEWEST_PAIRS
from boardbench.analysis.ranking import Course, Duel
from boardbench.metrics import MEMORY, OVERHEAD_SECONDS, PATH_COST, PATH_LENGTH, SUCCESS, Metric
from boardbench.presentation.naming import shared_start
from boardbench.presentation.wording import amount, factor, listed, number, percent
from boardbench.report.verdicts import MOST_QUOTED, GroupVerdicts, capitalised, marked, quoted
from boardsearch.base.notation import format_count

_MOST_OUTCOMES = 6
_MOST_TRADED = 4
_MOST_NAMED = 3  # solvers in a tie


class _Adjectives(NamedTuple):
    """The words that describe a path's quality."""

    good: str
    bad: str
    worse: str


_ADJECTIVES = {
    PATH_LENGTH: _Adjectives("short", "long", "longer"),
    PATH_COST: _Adjectives("cheap", "costly", "costlier"),
}


def outcomes(results: GroupVerdicts) -> Iterator[str]:
    """Yield sentences on who wins each group. Groups with the same outcome are told together."""
    groups_with = defaultdict[tuple[str, ...], list[int]](list)
    for group in results.verdicts:
        if group not in results.unsearched:
            groups_with[_outcome(results, group)].append(group)
    # Tell only the most frequent outcomes. If the groups have an order, tell them in that order.
    told = sorted(groups_with, key=lambda key: -len(groups_with[key]))[:_MOST_OUTCOMES]
    if results.places.axis:
        told.sort(key=groups_with.__getitem__)
    for kind, *solvers in told:
        groups = groups_with.pop((kind, *solvers))
        at = results.at(*groups)
        if kind == "nobody":
            yield f"No solver answers{at}."
        elif kind == "alone":
            yield f"Only {results.names[solvers[0]]} runs{at}."
        elif kind == "trade":
            yield from _trade(results, groups)
        elif kind == "win":
            yield f"{results.names[solvers[0]]} wins{at}."
            yield from _margins(results, groups)
            large_groups = [group for group in groups if group not in results.few]
            yield from medians(results, solvers[0], large_groups)
        else:
            reason = _why_no_winner(results, kind, solvers, groups)
            yield capitalised(f"{at} there is no clear winner: {reason}.")
            if solvers:
                yield from _beaten(results, groups)
    rest = sum(map(len, groups_with.values()))
    if rest:
        yield f"The tables have the other {format_count(rest, 'group')}."


def _outcome(results: GroupVerdicts, group: int) -> tuple[str, ...]:
    """A group's outcome: its kind, followed by the solvers involved.

    | kind | meaning |
    |---|---|
    | nobody | no solver answers |
    | alone | only one solver runs |
    | trade | there is a trade-off between path quality and the metric |
    | win | one solver beats every other |
    | split | the leader's closest rival is the better in the metric |
    | apart | the leader and its closest rival have no pair of values to compare |
    | tie | anything else; no solvers follow if many tie, but not all |
    """
    found = results.verdicts[group]
    if not results.coverage.answered[results.coverage.group == group].any():
        return ("nobody",)
    if not found.duels:
        return "alone", found.leader
    if results.trades[group] is not None:
        return ("trade",)
    if found.winner:
        return "win", found.winner
    closest = found.duels[0]
    if closest.lead.sign < 0:
        return "split", found.leader, closest.rival
    if results.metric != SUCCESS and not closest.lead.pairs:
        return "apart", found.leader, closest.rival
    tied = [solver for solver in results.section.solvers if solver in found.tied]
    if len(tied) <= _MOST_NAMED or len(tied) == len(results.names):
        return "tie", *tied
    return ("tie",)


def _margins(results: GroupVerdicts, groups: Sequence[int]) -> Iterator[str]:
    """Describe the winner's margin over the runner-up, in the metric and in instances answered."""
    names = results.names
    noun = results.metric.noun
    closest = {group: results.verdicts[group].duels[0] for group in groups}
    # The groups in which the runner-up answered nothing.
    sole = [group for group, duel in closest.items() if not duel.successes[1]]
    duels = {group: duel for group, duel in closest.items() if group not in sole}
    rivals = defaultdict[str, list[int]](list)
    for group, duel in duels.items():
        rivals[names[duel.rival]].append(group)
    usual, *others = sorted(rivals, key=lambda rival: -len(rivals[rival])) or [""]
    whom = "the runner-up" if others else f"the runner-up ({usual})"
    leads = {group: duel.lead for group, duel in duels.items() if duel.lead.sign > 0}
    if leads:
        partly = any(min(duels[group].successes) < 1 for group in leads)
        start = "Where both answer, its" if partly else "Its"
        yield f"{start} lead in {noun} over {whom} is {_leads(results, leads)}."
        whom = "the runner-up"
    answers_more = [group for group, duel in duels.items() if duel.answer_sign]
    if answers_more:
        figures = (_shares(duels[group]) + results.at(group) for group in quoted(answers_more, 4))
        yield f"It answers more than {whom}: {listed(figures)}."
    behind_in_metric = [group for group in answers_more if duels[group].lead.sign < 0]
    for group in quoted(behind_in_metric, 2):
        yield (
            f"But where both answer{results.at(group)}, {names[duels[group].rival]} leads by "
            f"{factor(1 / duels[group].lead.ratio)} in {noun}."
        )
    if others:
        exceptions = listed((rival + results.at(*rivals[rival]) for rival in others), 4)
        yield f"The runner-up is mostly {usual}; it is {exceptions}."
    if sole:
        yield f"No other solver answers{results.at(*sole)}."


def _leads(results: GroupVerdicts, leads: Mapping[int, Ratio]) -> str:
    """Describe the size of the lead in each group, and its trend across the groups."""
    if len(leads) == 1:
        [(group, lead)] = leads.items()
        interval = "" if group in results.few else _interval(lead)
        return factor(lead.ratio) + results.at(group) + interval
    axis = results.places.axis
    ratios = [lead.ratio for lead in leads.values()]
    if not axis and len(leads) > MOST_QUOTED:
        return f"{factor(min(ratios))} to {factor(max(ratios))}"
    text = listed(factor(leads[group].ratio) + results.at(group) for group in quoted(list(leads)))
    groups = [group for group in leads if group not in results.places.unknown]
    if not axis or len(groups) < 2:
        return text
    # A rival that mostly fails answers only easy instances, so the lead over it shows no trend.
    if any(results.verdicts[group].duels[0].successes[1] < 0.5 for group in groups):
        return text
    blur = results.section.machine.single_tie if results.metric.timed else 1
    course = ranking.course([results.verdicts[group] for group in groups], blur)
    if course in (Course.GROWS, Course.SHRINKS):
        return f"{text}, so it {course.name.lower()} with {axis}"
    if course is None or results.few.intersection(groups):
        return text
    if course is Course.PEAKS:
        widest = max(groups, key=lambda group: leads[group].ratio)
        return f"{text}, so it is widest{results.at(widest)}"
    return f"{text}, with no clear trend"


def medians(results: GroupVerdicts, solver: str, groups: Sequence[int]) -> Iterator[str]:
    """State a solver's median in the first and last of these groups in which it has one."""
    metric = results.metric
    places = results.places
    if metric == SUCCESS or not (places.axis or len(groups) == 1):
        return
    table = summary.quartiles(results.reduced, results.by, metric).set_index("group")
    found = table["median"][(table.solver == solver) & np.isfinite(table["median"])]
    skipped = places.unknown | results.unsearched
    known = [group for group in groups if group in found.index and group not in skipped]
    values: list[str] = []
    for group in quoted(known, 2):
        unit = "" if values else _unit(metric)  # only the first value gets the unit
        values.append(amount(found[group], metric) + unit + results.at(group))
    if values:
        yield f"Its median is {listed(values)}."


def _unit(metric: Metric) -> str:
    """The words to append to a value of this metric, such as " expansions"; perhaps none."""
    if metric.resolution:  # time and memory, for which `amount` includes the unit
        return ""
    word = metric.noun if metric.spent else metric.unit
    return f" {word}" if word else ""


def _why_no_winner(
    results: GroupVerdicts, kind: str, solvers: Sequence[str], groups: Sequence[int]
) -> str:
    """A clause that says why these groups have no winner. Its figures are from the last group."""
    names = results.names
    metric = results.metric
    last = results.verdicts[groups[-1]]
    duel = last.duels[0]
    at = results.at_last(groups)
    leader = names[last.leader]
    rival = names[duel.rival]
    lead = duel.lead
    answers_more = f"{leader} answers more{at} ({_shares(duel)})"
    if kind == "split":
        gain = f"{factor(1 / lead.ratio)} in {metric.noun}"
        return f"{rival} leads by {gain} where both answer, but {answers_more}"
    more = f"; {answers_more}, but not clearly" if duel.answer_gap > 0 else ""
    if kind == "apart":
        return (
            f"{leader} and {rival} have no finished search in common that gives {metric.noun}{more}"
        )
    if not solvers:
        least = min(len(results.verdicts[group].tied) for group in groups)
        return f"{least}{' or more' if len(groups) > 1 else ''} solvers tie in {metric.noun}"
    who = listed(names[solver] for solver in solvers)
    if len(solvers) == len(names) > 2:
        who = f"all {len(solvers)} solvers"
    gap = max(lead.ratio, 1 / lead.ratio)
    if metric == SUCCESS or round(gap, 9) == 1:
        return f"{who} tie in {metric.noun}{more}"
    own = results.reduced[results.reduced.group.isin(groups)]
    values = own[metric.name][own.solver.isin(solvers) & own.covered]
    if metric.timed and values.median() < OVERHEAD_SECONDS:
        return f"{who} tie in time, which is mostly the fixed cost of starting a search{more}"
    if metric == MEMORY and values.max() <= metric.resolution:
        return f"{who} tie in memory, which is less than the 2 MiB that can be measured{more}"
    between = " between the closest two" if len(solvers) > 2 else ""
    if lead.pairs < FEWEST_PAIRS:
        return (
            f"{who} cannot be told apart in {metric.noun} on so few instances (a gap{between} of "
            f"{factor(gap)} on {lead.pairs}{at}){more}"
        )
    verb = "tie" if gap < 2 else "cannot be told apart"
    return (
        f"{who} {verb} in {metric.noun}, as a gap{between} of {factor(gap)}{at} may be chance{more}"
    )


def _beaten(results: GroupVerdicts, groups: Sequence[int]) -> Iterator[str]:
    """After a tie, name the closest solver that the leader does beat."""
    last = results.verdicts[groups[-1]]
    won = [duel for duel in last.duels if duel.won and duel.lead.sign > 0]
    if won:
        leader = results.names[last.leader]
        closest = won[0]
        yield capitalised(
            f"{results.at_last(groups)} {leader} does beat {results.names[closest.rival]}, by "
            f"{factor(closest.lead.ratio)}."
        )


def _trade(results: GroupVerdicts, groups: Sequence[int]) -> Iterator[str]:
    """Describe the trade-off in these groups. Its figures are from the last group."""
    metric = results.metric
    table = results.trades[groups[-1]]
    assert table is not None
    quality = results.section.quality
    yield capitalised(
        f"{results.at(*groups)} there is no winner, but a trade-off between {quality.noun} and "
        f"{metric.noun}."
    )
    picks = np.linspace(1, len(table) - 1, min(len(table) - 1, _MOST_TRADED)).round().astype(int)
    names = [results.section.names[solver] for solver in table.solver]
    # A prefix that all the names share, such as "A*, Manhattan", is said only once.
    _, brief = shared_start(names)
    clauses = []
    for at in picks:
        row = table.iloc[at]
        saving = f"no saving in {metric.noun}"
        if row.cost < 1:
            less = "less" if metric.resolution else "fewer"
            saving = f"{factor(1 / row.cost)} {less} {metric.noun}"
            if row.sign >= 0:
                saving += ", which may be chance"
        name = marked(brief[at])
        clauses.append(
            f"{name} has paths {_longer(row.length, quality)} for {saving}{_partly(row.success)}"
        )
    best = f"{_ADJECTIVES[quality].good}est"
    yield capitalised(
        f"{results.at_last(groups)} the {best} paths come from {marked(names[0])}"
        f"{_partly(table.success[0])}. Against it, {'; '.join(clauses)}."
    )


def longer_paths(results: GroupVerdicts) -> Iterator[str]:
    """Name solvers whose paths are longer with no saving in return, each at its last such group."""
    found = dict[str, tuple[int, float]]()
    quality = results.section.quality
    for group, contest in results.contests.items():
        if results.metric != quality and results.trades[group] is None:
            lengths = ranking.relative_lengths(contest, contest.solvers)
            found |= {solver: (group, ratio) for solver, ratio in lengths.items() if ratio > 1}
    longest_first = sorted(found, key=lambda solver: -found[solver][1])
    clauses = []
    for solver in longest_first[:2]:
        group, ratio = found[solver]
        clauses.append(
            f"those of {results.names[solver]} are {_longer(ratio, quality)}{results.at(group)}"
        )
    if clauses:
        yield f"Not all paths are equally {_ADJECTIVES[quality].good}: {listed(clauses)}."


def _longer(ratio: float, quality: Metric) -> str:
    adjectives = _ADJECTIVES[quality]
    if ratio >= 2:
        return f"{factor(ratio)} as {adjectives.bad}"
    return f"{number(100 * (ratio - 1), 2)}% {adjectives.worse}"


def _shares(duel: Duel) -> str:
    return " against ".join(percent(share, 1) for share in duel.successes)


def _interval(lead: Ratio) -> str:
    if np.isnan(lead.low):
        return ""
    return f" (95% interval {number(lead.low)} to {number(lead.high)})"


def _partly(success: float) -> str:
    return f" (it answers {percent(success)})" if success < 1 else ""
