"""A few sentences on each experiment, computed from its runs."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from boardbench.analysis import comparison, summary
from boardbench.analysis.metrics import OVERHEAD_SECONDS, TIME
from boardbench.presentation.section import Section
from boardbench.presentation.table import number
from boardbench.report.tables import NOT_ENOUGH


@dataclass(frozen=True)
class Findings:
    """`headline` says who wins and by how much; `limits` where each solver breaks down."""

    headline: list[str]
    limits: list[str]


def findings_of(section: Section) -> Findings:
    """Solvers rank by the instances that they answer, then by PAR2."""
    reduced = section.reduced()
    ranking = summary.coverage(reduced, []).sort_values(
        ["answered", "par2"], ascending=[False, True], kind="stable"
    )
    leader, total = ranking.iloc[0], reduced.instance_key.nunique()
    instances = f"{total:,} distinct instance{'s' * (total != 1)}"
    if leader.answered == 0:
        return Findings([f"No solver answered any of the {instances}."], _limits(section))
    score = f"{leader.answered:,} of {instances} answered"
    score += "" if np.isnan(leader.par2) else f", PAR2 {number(leader.par2)} s"
    if len(ranking) == 1:
        return Findings([f"{leader.solver} is the only solver: {score}."], _limits(section))
    runner_up = ranking.iloc[1]
    basis = "answers the most" if leader.answered > runner_up.answered else "leads on PAR2"
    headline = [f"{leader.solver} {basis}: {score}."]
    own = reduced[(reduced.solver == leader.solver) & reduced.covered & (reduced.depth > 0)]
    if (excess := (own.path_length / own.depth).mean() - 1) > 0:
        headline.append(
            f"Its paths are {number(100 * excess)}% longer than the shortest, on average."
        )
    rivals = {runner_up.solver: "The runner-up", section.baseline: "The baseline"}
    headline += [
        _margin(section, leader.solver, rival, role)
        for rival, role in rivals.items()
        if rival != leader.solver
    ]
    if reduced.time[reduced.covered].quantile(0.9) < OVERHEAD_SECONDS:
        headline.append("These times are so short that they are largely fixed cost.")
    return Findings(headline, _limits(section))


def _margin(section: Section, leader: str, rival: str, role: str) -> str:
    reduced = section.reduced()
    found = comparison.against(
        reduced[reduced.solver.isin([leader, rival])], leader, [TIME], section.seed
    )
    answered = int(reduced.covered[reduced.solver == rival].sum())
    text = f"{role}, {rival}, answers {answered:,}"
    if found.empty or not found.pairs[0]:
        return f"{text}, with no search in common to compare."
    margin = found.iloc[0]
    shared = "" if margin.pairs == answered else f" on the {margin.pairs:,} that can be compared"
    text += f" and takes {number(margin.ratio)} × as long{shared}"
    if np.isnan(margin.p):
        return f"{text} ({NOT_ENOUGH} to say how sure that is)."
    clear = "" if margin.low > 1 or margin.high < 1 else ", so neither is shown to be faster"
    return f"{text} (95% interval {number(margin.low)} to {number(margin.high)}{clear})."


def _limits(section: Section) -> list[str]:
    table, lines, flawless = summary.coverage(section.reduced("size"), ["size"]), [], []
    for solver, sizes in table.groupby("solver", observed=True):
        short = sizes[sizes.answered < sizes.instances]
        if short.empty:
            flawless.append(str(solver))
        else:
            lines.append(f"{solver} first falls short at {_shortfall(short.iloc[0])}.")
    if flawless:
        lines.append(
            f"{', '.join(flawless)} answered every instance given."
            if lines
            else "Every run gave an answer."
        )
    return lines


def _shortfall(row: pd.Series) -> str:
    ends = ", ".join(f"{row[s]:,} {s.replace('_', ' ')}" for s in summary.FAILURES if row[s])
    return f"{row['size']}, with {row.answered:,} of {row.instances:,} answered ({ends})"
