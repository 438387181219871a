"""What an experiment shows, in a few sentences that are computed from its runs."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import TypeVar

import numpy as np
import pandas as pd

from boardbench.analysis import ranking, summary
from boardbench.analysis.comparison import Ratio
from boardbench.analysis.inference import FEWEST_PAIRS
from boardbench.analysis.ranking import Verdict
from boardbench.analysis.reduction import FAILURES
from boardbench.metrics import OVERHEAD_SECONDS, PATH_LENGTH, SUCCESS, TIME
from boardbench.presentation.escaping import one_line
from boardbench.presentation.section import MOST_GROUPS_TESTED, Section
from boardbench.presentation.wording import amount, counted, factor, listed, number, percent
from boardbench.report.places import Places

Item = TypeVar("Item")

# Around each solver's name, so that a page can set it apart.
NAME_START, NAME_END = "\x02", "\x03"
_MOST_QUOTED = 6  # groups whose figures a sentence gives; of more, it gives the first and last
_MOST_OUTCOMES = 6
_MOST_TRADED = 4


@dataclass(frozen=True)
class Findings:
    """Sentences: the `answer` to the question, `remarks` on it, and where each solver breaks down."""

    answer: list[str]
    remarks: list[str]
    limits: list[str]

    @property
    def text(self) -> str:
        """The answer and the remarks, as plain text."""
        return " ".join([*self.answer, *self.remarks]).replace(NAME_START, "").replace(NAME_END, "")


def findings_of(section: Section) -> Findings:
    """Who wins in each group, by how much, and how that changes from group to group."""
    total = section.reduced().instance_key.nunique()
    if not section.reduced().covered.any():
        nobody = f"No solver answered any of the {counted(total, 'distinct instance')}."
        return Findings([nobody], [], _limits(section))
    writer = _Writer(section)
    return Findings(list(writer.answer()), list(writer.remarks()), _limits(section))


def _marked_names(section: Section) -> dict[str, str]:
    return {key: NAME_START + one_line(name) + NAME_END for key, name in section.names.items()}


class _Writer:
    def __init__(self, section: Section) -> None:
        self.section, self.metric, self.by = section, section.rank_by, section.by
        if section.reduced(*self.by).group.nunique() > MOST_GROUPS_TESTED:
            self.by = ["size"] if section.runs["size"].nunique() <= MOST_GROUPS_TESTED else []
        self.reduced = section.reduced(*self.by)
        self.names = _marked_names(section)
        self.places = Places(self.reduced, self.by)
        self.verdicts = section.verdicts(self.metric, *self.by)
        self.coverage = summary.coverage(self.reduced, self.by)
        self.sizes = self.coverage.groupby("group").instances.max()
        self.few = set(self.sizes.index[self.sizes < FEWEST_PAIRS])
        self.trades = {
            group: ranking.trade_off(contest, self.verdicts[group], self.metric)
            for group, contest in section.contests(*self.by).items()
        }

    def answer(self) -> Iterator[str]:
        section = self.section
        yield from self._counts()
        yield from self._chances() if self._asks_for_chances() else ()
        if len(section.solvers) == 1:
            [solver], reduced = section.solvers, section.reduced()
            answered = f"{reduced.covered.sum():,} of {counted(len(reduced), 'distinct instance')}"
            yield f"{self.names[solver]} is the only solver: {answered} answered."
            yield from self._growth(solver, self.places.numbers)
        else:
            yield from self._outcomes()

    def remarks(self) -> Iterator[str]:
        yield from self._walls()
        yield from () if self._asks_for_chances() else self._chances()
        yield from self._caveats()

    def _asks_for_chances(self) -> bool:
        """Whoever repeats a random solver wants to know how often it succeeds."""
        return self.section.experiment.repetitions > 1 or len(self.section.solvers) == 1

    def _counts(self) -> Iterator[str]:
        """Where each size has one count, that is the first thing to know."""
        if (counts := self.section.counts).empty:
            return
        found = counts.drop_duplicates(["instance_key", "solution_count"]).sort_values("size")
        if found["size"].is_unique:
            figures = [
                f"{row.solution_count:,} at {row.size}" for row in _quoted(list(found.itertuples()))
            ]
            unsure = " Not all are verified." * (not found.verified.all())
            yield f"The number of solutions is {listed(figures)}.{unsure}"

    def _outcomes(self) -> Iterator[str]:
        """Groups with the same outcome share their sentences."""
        outcomes = defaultdict[tuple[str, ...], list[int]](list)
        for group, found in self.verdicts.items():
            own = self.coverage[self.coverage.group == group]
            if not own.answered.any():
                outcomes["nobody",].append(group)
            elif not found.duels:
                outcomes["alone", found.leader].append(group)
            elif self.trades[group] is not None:
                outcomes["trade",].append(group)
            elif found.winner:
                outcomes["win", found.winner].append(group)
            else:
                tied = [solver for solver in self.section.solvers if solver in found.tied]
                outcomes["tie", *tied].append(group)
        largest = sorted(outcomes, key=lambda key: -len(outcomes[key]))[:_MOST_OUTCOMES]
        for (kind, *solvers), groups in outcomes.items():
            at = self.places.at(groups)
            if (kind, *solvers) not in largest:
                continue
            if kind == "nobody":
                yield f"No solver answers{at}."
            elif kind == "alone":
                yield f"Only {self.names[solvers[0]]} runs{at}."
            elif kind == "trade":
                yield from self._trade(groups)
            elif kind == "win":
                yield f"{self.names[solvers[0]]} wins{at}."
                yield from self._margins(groups)
                yield from self._growth(solvers[0], [g for g in groups if g not in self.few])
            else:
                yield self._tie(solvers, groups)
        if rest := sum(len(groups) for key, groups in outcomes.items() if key not in largest):
            yield f"The tables have the other {counted(rest, 'group')}."

    def _margins(self, groups: Sequence[int]) -> Iterator[str]:
        """Over the runner-up: in the metric, or in how much it answers."""
        closest = {group: self.verdicts[group].duels[0] for group in groups}
        sole = [group for group, duel in closest.items() if not duel.successes[1]]
        duels = {group: duel for group, duel in closest.items() if group not in sole}
        rivals = defaultdict[str, list[int]](list)
        for group, duel in duels.items():
            rivals[self.names[duel.rival]].append(group)
        usual, *others = sorted(rivals, key=lambda rival: -len(rivals[rival])) or [""]
        whom = "the runner-up" if others else f"the runner-up ({usual})"
        if leads := {group: duel.lead for group, duel in duels.items() if duel.lead.sign > 0}:
            figures = [
                factor(leads[group].ratio)
                + self.places.at([group])
                + _interval(leads[group]) * (len(leads) == 1)
                for group in _quoted(list(leads))
            ]
            partly = any(min(duels[group].successes) < 1 for group in leads)
            yield (
                f"{'Where both answer, its' if partly else 'Its'} lead in {self.metric.noun} over "
                f"{whom} is {listed(figures)}{self._trend(leads)}."
            )
            whom = "the runner-up"
        if more := [group for group, duel in duels.items() if duel.answer_sign]:
            figures = [
                " against ".join(percent(share, 1) for share in duels[group].successes)
                + self.places.at([group])
                for group in _quoted(more, 4)
            ]
            yield f"It answers more than {whom}: {listed(figures)}."
        for group in _quoted([group for group in more if duels[group].lead.sign < 0], 2):
            yield (
                f"But where both answer{self.places.at([group])}, {self.names[duels[group].rival]} "
                f"leads by {factor(1 / duels[group].lead.ratio)} in {self.metric.noun}."
            )
        if others:
            exceptions = listed((rival + self.places.at(rivals[rival]) for rival in others), 4)
            yield f"The runner-up is {usual}, but {exceptions}."
        if sole:
            yield f"No other solver answers{self.places.at(sole)}."

    def _trend(self, leads: dict[int, Ratio]) -> str:
        """It takes two leads whose intervals do not overlap to speak of a change."""
        known = [lead for group, lead in leads.items() if group not in self.places.unknown]
        if not self.places.axis or len(known) < 2:
            return ""
        blur = self.section.machine.single_tie if self.metric.timed else 1
        ranges = [
            (lead.ratio / blur, lead.ratio * blur) if np.isnan(lead.low) else (lead.low, lead.high)
            for lead in known
        ]
        rises = any(earlier[1] < later[0] for earlier, later in combinations(ranges, 2))
        falls = any(later[1] < earlier[0] for earlier, later in combinations(ranges, 2))
        ends_differ = ranges[0][1] < ranges[-1][0] or ranges[-1][1] < ranges[0][0]
        ratios = [lead.ratio for lead in known]
        steady = ratios[-1] == (max if rises else min)(ratios)
        if rises != falls and ends_differ and steady:
            return f", so it {'grows' if rises else 'shrinks'} with {self.places.axis}"
        if self.few.intersection(leads):
            return ""
        if rises or falls:
            widest = max(leads, key=lambda group: leads[group].ratio)
            return f", so it is widest{self.places.at([widest])}"
        return f", with no clear change with {self.places.axis}"

    def _growth(self, solver: str, groups: Sequence[int]) -> Iterator[str]:
        """The solver's own median, at the ends of the groups in which it has one."""
        if self.metric == SUCCESS:
            return
        medians = summary.quartiles(self.reduced, self.by, self.metric).set_index("group")
        medians = medians["median"][(medians.solver == solver) & np.isfinite(medians["median"])]
        known = [g for g in groups if g in medians.index and g not in self.places.unknown]
        if known and (self.places.axis or len(groups) == 1):
            values = (
                f"{amount(medians[group], self.metric)}"
                + f" {self.metric.noun if self.metric.spent else self.metric.unit}"
                * (place == 0 and (self.metric == PATH_LENGTH or not self.metric.resolution))
                + self.places.at([group])
                for place, group in enumerate(_quoted(known, 2))
            )
            yield f"Its median is {listed(values)}."

    def _tie(self, solvers: Sequence[str], groups: Sequence[int]) -> str:
        who = listed(self.names[solver] for solver in solvers)
        if len(solvers) == len(self.section.solvers) > 2:
            who = f"all {len(solvers)} solvers"
        text = f"{self.places.at(groups)} there is no clear winner"
        last = self.verdicts[groups[-1]]
        if (duel := last.duels[0]).lead.sign < 0:
            ours, theirs = (percent(share, 1) for share in duel.successes)
            return _capitalised(
                f"{text}:{self.places.at(groups[-1:]) * (len(groups) > 1)} "
                f"{self.names[duel.rival]} leads by "
                f"{factor(1 / duel.lead.ratio)} in {self.metric.noun} where both answer, but "
                f"{self.names[last.leader]} answers more ({ours} against {theirs})."
            )
        text += f": {who} tie in {self.metric.noun}"
        own = self.reduced[self.reduced.group.isin(groups) & self.reduced.solver.isin(solvers)]
        if self.metric.timed and own.time[own.covered].median() < OVERHEAD_SECONDS:
            text += ", which is mostly the fixed cost of starting a search"
        if beaten := [
            duel for duel in last.duels if duel.rival not in solvers and duel.lead.sign > 0
        ]:
            text += (
                f". {_capitalised(self.places.at(groups[-1:]) * (len(groups) > 1) + ' the next best')} is "
                f"{self.names[beaten[0].rival]}, {factor(beaten[0].lead.ratio)} behind"
            )
        return _capitalised(f"{text}.")

    def _trade(self, groups: Sequence[int]) -> Iterator[str]:
        """The figures are those of the last such group, which is the largest board."""
        yield _capitalised(
            f"{self.places.at(groups)} there is no winner, but a trade-off between path length and "
            f"{self.metric.noun}."
        )
        table = self.trades[groups[-1]]
        assert table is not None
        picks = np.linspace(1, len(table) - 1, min(len(table) - 1, _MOST_TRADED)).round()
        clauses = []
        for row in table.iloc[picks.astype(int)].itertuples():
            longer = f"{number(100 * (row.length - 1), 2)}% longer"
            longer = f"{factor(row.length)} as long" if row.length >= 2 else longer
            saving = f"no clear saving in {self.metric.noun}"
            if row.sign < 0:
                less = "less" if self.metric.resolution else "fewer"
                saving = f"{factor(1 / row.cost)} {less} {self.metric.noun}"
            clauses.append(
                f"{self.names[row.solver]} has paths {longer} for {saving}{_partly(row.success)}"
            )
        yield _capitalised(
            f"{self.places.at(groups[-1:]) * (len(groups) > 1)} the shortest paths come from "
            f"{self.names[table.solver[0]]}{_partly(table.success[0])}. "
            f"Against it, {'; '.join(clauses)}."
        )

    def _chances(self) -> Iterator[str]:
        """For a random solver that sometimes fails: how often it succeeds, and what that costs."""
        section = self.section
        if not section.random:
            return
        cost = TIME if self.metric.timed or not section.work else section.work
        rates = summary.success_rates(section.runs, self.by, section.random, [cost])
        rates = rates[rates.solver.isin(section.random) & (rates.success % 1 > 0)]
        for solver, rows in rates.groupby("solver", observed=True):
            clauses: list[str] = []
            for row in _quoted(list(rows.itertuples()), 2):
                ends = f"{percent(row.low, 1)} to {percent(row.high, 1)}"
                clauses.append(
                    f"{percent(row.success, 1)} of {counted(row.runs, 'run')}"
                    + self.places.at([row.group])
                    + f" (95% interval {ends})" * (not np.isnan(row.low))
                    + f", at an expected {amount(getattr(row, f'expected_{cost.name}'), cost)}"
                    + f" {cost.noun}" * (not cost.timed)
                    + " to a first success" * (not clauses)
                )
            yield f"{self.names[solver]} succeeds in {', and in '.join(clauses)}."

    def _walls(self) -> Iterator[str]:
        """The solvers that fail on most instances of a size, and of every larger one."""
        if self.places.axis != "size":
            return
        walls = defaultdict[int, list[str]](list)
        for solver, rows in self.coverage.groupby("solver", observed=True):
            beyond = rows[rows.coverage[::-1].cummax()[::-1] < 0.5]
            if len(beyond):
                walls[beyond.group.iloc[0]].append(str(solver))
        for group, solvers in sorted(walls.items()):
            onward = "at {}" if group == self.places.numbers[-1] else "from {} on"
            verb = "fails" if len(solvers) == 1 else "fail"
            always = not self.coverage.answered[
                self.coverage.solver.isin(solvers) & (self.coverage.group >= group)
            ].any()
            how = "" if always else " more often than not"
            who = listed(self.names[solver] for solver in solvers)
            yield f"{who} {verb}{how} {onward.format(self.places.name(group))}."

    def _caveats(self) -> Iterator[str]:
        if pooled := self.section.pooling(*self.by):
            yield pooled.strip()
        if len(self.section.solvers) == 1:
            return
        decided = [g for g, found in self.verdicts.items() if _is_decided(found, self.trades[g])]
        if few := [group for group in decided if group in self.few]:
            least, most = int(self.sizes[few].min()), int(self.sizes[few].max())
            yield _capitalised(
                f"{self.places.at(few)} this rests on {'at most ' * (least < most)}"
                f"{counted(most, 'instance')}, and says nothing of others."
            )
        if self.metric.timed:
            yield self.section.machine_note


def _is_decided(found: Verdict, trade: pd.DataFrame | None) -> bool:
    return found.winner is not None or trade is not None


def _quoted(items: list[Item], most: int = _MOST_QUOTED) -> list[Item]:
    return items if len(items) <= most else [items[0], items[-1]]


def _capitalised(sentence: str) -> str:
    """For a sentence that starts with a word of ours, never with a solver's name."""
    sentence = sentence.strip()
    return sentence[0].upper() + sentence[1:]


def _interval(lead: Ratio) -> str:
    ends = f"{factor(lead.low)[:-1]} to {factor(lead.high)[:-1]}" if lead.low > 0 else ""
    return f" (95% interval {ends})" * bool(ends)


def _partly(success: float) -> str:
    return f" (it answers {percent(success)})" * bool(success < 1)


def _limits(section: Section) -> list[str]:
    table, lines, flawless = summary.coverage(section.reduced("size"), ["size"]), [], []
    names = _marked_names(section)
    for solver, sizes in table.groupby("solver", observed=True):
        short = sizes[sizes.coverage < 1]
        if short.empty:
            flawless.append(names[solver])
        else:
            lines.append(f"{names[solver]} first falls short at {_shortfall(short.iloc[0])}.")
    if flawless:
        lines.append(
            f"{listed(flawless, 20)} answered every instance given."
            if lines
            else "Every run gave an answer."
        )
    return lines


def _shortfall(row: pd.Series) -> str:
    ends = ", ".join(f"{number(row[s])} {s.replace('_', ' ')}" for s in FAILURES if row[s])
    return f"{row['size']}, with {number(row.answered)} of {row.instances:,} answered ({ends})"
