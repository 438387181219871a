"""What the `check` commands share: auditing a heuristic under supervision, and the verdict."""

import json
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any, NamedTuple

import typer

from boardbench.cli.options import Params, Plugins, load_plugins, parse_params
from boardbench.cli.output import results_stream
from boardbench.running.auditing import AUDIT_RULES
from boardbench.running.progress import table_bars
from boardbench.running.supervisor import Finished, supervise
from boardsearch.core.components import Heuristic, Instance
from boardsearch.core.errors import InputError, PluginError
from boardsearch.core.parameters import changed_params, resolve_params
from boardsearch.core.problem import find_problem
from boardsearch.core.solver import find_heuristic
from boardsearch.search.audit import Audit


class Checked(NamedTuple):
    """A heuristic, by its name with any changed parameters, and what the audit found."""

    name: str
    heuristic: Heuristic
    found: Any


def check_heuristic(
    solved: Instance,
    name: str,
    param: Params,
    plugins: Plugins,
    audit: Callable[..., Audit],
    facts: Mapping[str, object],
    describe: Callable[[Checked], str] | None,
) -> None:
    """Print the verdict, as JSON unless it is to be described. Exits 1 if a claim is false."""
    with results_stream() as stream, table_bars(sys.stderr):
        load_plugins(plugins)
        heuristic = find_heuristic(find_problem(solved.problem), name)
        params = resolve_params([heuristic], parse_params(param))
        if reason := heuristic.why_unfit(solved, params):
            raise InputError(reason)
        try:
            outcome = supervise(
                lambda meter: audit(heuristic, params, solved, heartbeat=meter.start), AUDIT_RULES
            )
            if not isinstance(outcome, Finished):
                raise PluginError(
                    f"{heuristic.name} hung or crashed on some board: {outcome.detail}"
                )
        except PluginError as fault:
            print(f"Error: {fault}", file=sys.stderr)
            raise typer.Exit(1) from None
        name, found = heuristic.name + changed_params([heuristic], params), outcome.value
        heuristic = replace(heuristic, consistent=heuristic.is_consistent(params))
        declared = {"admissible": heuristic.admissible, "consistent": heuristic.consistent}
        record = {"heuristic": name, **facts, "declared": declared, **asdict(found)}
        print(
            describe(Checked(name, heuristic, found)) if describe else json.dumps(record),
            file=stream,
        )
    raise typer.Exit(any(claimed and not getattr(found, key) for key, claimed in declared.items()))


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
        f"Mean h ÷ {distance}: {mean}{comparison[0]}",
        *comparison[1:],
    ]
    if over := found.counterexample:
        text = " ".join(map(str, over.board))
        lines += [
            f"\nIt overestimates on {found.overestimates:,} {noun}s. The shallowest has "
            f'h = {over.h:.9g} and {distance} {over.distance:.9g}: "{text}"',
            *[draw(over.board)] * (draw(over.board) != text),
        ]
    if jump := found.inconsistency:
        drawings = (draw(state).splitlines() for state in (jump.board, jump.neighbour))
        lines += [
            f"\nOne move takes h from {jump.h:.9g} to {jump.neighbour_h:.9g}, "
            f"first at {distance} {jump.distance:.9g}:",
            *(f"{before}      {after}" for before, after in zip(*drawings, strict=True)),
        ]
    return "\n".join(lines)
