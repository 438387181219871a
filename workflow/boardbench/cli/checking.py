"""What the `check` commands share: auditing a heuristic under supervision, and the verdict."""

import json
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, replace
from functools import partial
from typing import Annotated, Any, NamedTuple

import typer

from boardbench.cli.options import Params, naming, parse_params, text_option
from boardbench.cli.output import results_stream
from boardbench.running.auditing import audit_claims, why_not_any_goal
from boardbench.running.progress import table_bars
from boardbench.supervision.output import capturing
from boardbench.supervision.supervisor import Finished, supervise
from boardbench.supervision.watch import WorkerLimits
from boardsearch.base.errors import InputError, PluginError
from boardsearch.base.notation import parse_seconds
from boardsearch.core.components import Heuristic, Instance
from boardsearch.core.parameters import changed_params, resolve_params
from boardsearch.core.problem import find_problem
from boardsearch.core.result import Status
from boardsearch.core.solver import find_heuristic, refuse_shared_names
from boardsearch.runtime.run import Limits
from boardsearch.search.audit import Audit, AuditSettings, State

AuditTime = Annotated[str, text_option("TIME", "CPU time for a plug-in's audit.")]
AUDIT_TIME = "100s"
_MEMORY = 4 * 10**9


class Checked(NamedTuple):
    """A heuristic, by its name with any changed parameters, and what the audit found."""

    name: str
    heuristic: Heuristic
    found: Any  # an `Audit`, or a problem's own subclass of it
    other_goals: int  # for how many other goals the heuristic was audited
    not_any_goal: str | None  # why the heuristic is wrong for one of those goals, if it is


def check_heuristic(
    solved: Instance,
    name: str,
    param: Params,
    seed: int,
    time_limit: str,
    facts: Mapping[str, object],
    describe: Callable[[Checked], str] | None,
) -> None:
    """Audit a heuristic and print the verdict, as JSON if `describe` is None.

    Exits with status 1 if one of the heuristic's claims is false.
    """
    with naming("--time-limit"):
        seconds = parse_seconds(time_limit)
    with results_stream() as stream, table_bars(sys.stderr):
        problem = find_problem(solved.problem)
        refuse_shared_names(problem, None, name)
        heuristic = find_heuristic(problem, name)
        params = resolve_params([heuristic], parse_params(param))
        if reason := heuristic.why_unfit(solved, params):
            raise InputError(reason)
        try:
            found, others = _audited(heuristic, params, solved, seed, seconds)
        except PluginError as fault:
            print(f"Error: {fault}", file=sys.stderr)
            raise typer.Exit(1) from None
        name = heuristic.name + changed_params([heuristic], params)
        heuristic = replace(heuristic, consistent=heuristic.is_consistent(params))
        not_any_goal = why_not_any_goal(others, heuristic.consistent, solved)
        declared = {"admissible": heuristic.admissible, "consistent": heuristic.consistent}
        record = {"heuristic": name, **facts, "declared": declared, **asdict(found)}
        right_for_other_goals = not not_any_goal
        record["any_goal"] = right_for_other_goals if others else None
        record["other_goal"] = not_any_goal
        checked = Checked(name, heuristic, found, len(others), not_any_goal)
        print(describe(checked) if describe else json.dumps(record), file=stream)
    refuted = heuristic.admissible and found.refutes(heuristic.consistent)
    raise typer.Exit(1 if refuted or not_any_goal else 0)


def _audited(
    heuristic: Heuristic, params: Mapping[str, Any], solved: Instance, seed: int, seconds: float
) -> tuple[Audit, dict[State, Audit]]:
    """Audit a heuristic in a worker. A plug-in has limits, and only its first output is shown."""
    work = partial(audit_claims, heuristic, params, solved, settings=AuditSettings(seed))
    if heuristic.plugin_digest or find_problem(solved.problem).plugin_digest:
        limits = WorkerLimits(Limits(time=seconds, memory=_MEMORY), with_children=True)
        try:
            with capturing() as output:
                outcome = supervise(work, limits)
        finally:
            if output.getvalue():
                print(output.getvalue(), file=sys.stderr)
    else:
        outcome = supervise(work, WorkerLimits(Limits()))
    if isinstance(outcome, Finished):
        return outcome.value
    if outcome.status is Status.TIME_LIMIT:
        raise PluginError(
            f"the audit of {heuristic.name} was cut short after {seconds:g} s, and confirms "
            "nothing. Look for an endless loop, or raise --time-limit"
        )
    raise PluginError(f"the audit of {heuristic.name} failed: {outcome.detail}")


def describe_audit(
    checked: Checked,
    heading: str,
    noun: str,
    draw: Callable[[Sequence[int]], str],
    comparison: Sequence[str] = ("",),
) -> str:
    """The findings of an audit, as text. `noun` is what the problem calls a state.

    The first item of `comparison` is added to the line about the mean. The others follow as lines.
    """
    found: Audit = checked.found

    def verdict(passed: bool, declared: bool) -> str:
        if passed:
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
        lines.append(
            f"\nIt overestimates on {found.overestimates:,} {noun}s. The shallowest has "
            f'h = {over.h:.9g} and {distance} {over.distance:.9g}: "{text}"'
        )
        drawing = draw(over.board)
        if drawing != text:
            lines.append(drawing)
    if jump := found.inconsistency:
        drawings = (draw(state).splitlines() for state in (jump.board, jump.neighbour))
        lines += [
            f"\nOne move takes h from {jump.h:.9g} to {jump.neighbour_h:.9g}, "
            f"first at {distance} {jump.distance:.9g}:",
            *(f"{before}      {after}" for before, after in zip(*drawings, strict=True)),
        ]
    return "\n".join(lines)
