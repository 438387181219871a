"""What the `check` commands share: auditing a heuristic under supervision, and the verdict."""

import json
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, replace
from functools import partial
from typing import Any, NamedTuple

import typer

from boardbench.cli.options import Params, parse_params
from boardbench.cli.output import results_stream
from boardbench.running.auditing import AUDIT_RULES, audit_claims, why_not_any_goal
from boardbench.running.progress import table_bars
from boardbench.running.supervisor import Finished, supervise
from boardsearch.base.errors import InputError, PluginError
from boardsearch.core.components import Heuristic, Instance
from boardsearch.core.parameters import changed_params, resolve_params
from boardsearch.core.problem import find_problem
from boardsearch.core.solver import find_heuristic, refuse_shared_names
from boardsearch.search.audit import Audit


class Checked(NamedTuple):
    """A heuristic, by its name with any changed parameters, and what the audit found."""

    name: str
    heuristic: Heuristic
    found: Any
    other_goals: int  # how many it was aimed at
    not_any_goal: str | None  # what one of them showed


def check_heuristic(
    solved: Instance,
    name: str,
    param: Params,
    seed: int,
    facts: Mapping[str, object],
    describe: Callable[[Checked], str] | None,
) -> None:
    """Print the verdict, as JSON unless it is to be described. Exits 1 if a claim is false."""
    with results_stream() as stream, table_bars(sys.stderr):
        problem = find_problem(solved.problem)
        refuse_shared_names(problem, None, name)
        heuristic = find_heuristic(problem, name)
        params = resolve_params([heuristic], parse_params(param))
        if reason := heuristic.why_unfit(solved, params):
            raise InputError(reason)
        try:
            work = partial(audit_claims, heuristic, params, solved, seed=seed)
            outcome = supervise(work, AUDIT_RULES)
            if not isinstance(outcome, Finished):
                raise PluginError(
                    f"{heuristic.name} hung or crashed on some board: {outcome.detail}"
                )
        except PluginError as fault:
            print(f"Error: {fault}", file=sys.stderr)
            raise typer.Exit(1) from None
        found, others = outcome.value
        name = heuristic.name + changed_params([heuristic], params)
        heuristic = replace(heuristic, consistent=heuristic.is_consistent(params))
        not_any_goal = why_not_any_goal(others, heuristic.consistent, solved)
        declared = {"admissible": heuristic.admissible, "consistent": heuristic.consistent}
        record = {"heuristic": name, **facts, "declared": declared, **asdict(found)}
        record |= {"any_goal": not not_any_goal if others else None, "other_goal": not_any_goal}
        checked = Checked(name, heuristic, found, len(others), not_any_goal)
        print(describe(checked) if describe else json.dumps(record), file=stream)
    refuted = heuristic.admissible and found.refutes(heuristic.consistent)
    raise typer.Exit(1 if refuted or not_any_goal else 0)


def describe_audit(
    checked: Checked,
    heading: str,
    noun: str,
    draw: Callable[[Sequence[int]], str],
    comparison: Sequence[str] = ("",),
) -> str:
    """`noun` is what a state is called. `comparison` ends the line on the mean, and goes on."""
    found: Audit = checked.found

    def verdict(holds: bool, declared: bool) -> str:
        if holds:
            return "yes" if found.exhaustive else "no violation in the sample"
        return "NO, though it is declared so" if declared else "no (nor is it declared so)"

    scope = "exhaustive: all" if found.exhaustive else "a sample:"
    distance = "true distance" if found.exact else "best known distance"
    known = "exact" if found.exact else "known"
    mean = "–" if found.mean_ratio is None else f"{found.mean_ratio:.3f}"
    lines = [
        heading,
        f"Tested: {scope} {found.states:,} {noun}s with {known} distances",
        f"Zero at the goal: {'yes' if found.zero_at_goal else 'no'}",
        f"Admissible: {verdict(found.admissible, checked.heuristic.admissible)}",
        f"Consistent: {verdict(found.consistent, checked.heuristic.consistent)}",
    ]
    if checked.not_any_goal:
        lines.append(f"Right for any goal: NO, though it is declared so: {checked.not_any_goal}")
    elif checked.other_goals:
        lines.append(f"Right for any goal: no violation around {checked.other_goals} other goals")
    lines += [f"Mean h ÷ {distance}: {mean}{comparison[0]}", *comparison[1:]]
    if over := found.counterexample:
        text = " ".join(map(str, over.board))
        lines += [
            f"\nIt overestimates on {found.overestimates:,} {noun}s. The shallowest has "
            f'h = {over.h:.9g} and {distance} {over.distance:.9g}: "{text}"',
            *([draw(over.board)] if draw(over.board) != text else []),
        ]
    if jump := found.inconsistency:
        drawings = (draw(state).splitlines() for state in (jump.board, jump.neighbour))
        lines += [
            f"\nOne move takes h from {jump.h:.9g} to {jump.neighbour_h:.9g}, "
            f"first at {distance} {jump.distance:.9g}:",
            *(f"{before}      {after}" for before, after in zip(*drawings, strict=True)),
        ]
    return "\n".join(lines)
