"""`boardbench verify`: a written solution is read, and given to the problem's own verifier."""

import json
import sys
from collections.abc import Sequence
from typing import NamedTuple, TextIO

import typer

from boardbench.cli.instance_view import InstanceView
from boardbench.cli.options import naming
from boardbench.cli.written import Interpretation, read_written
from boardsearch.base.errors import InputError, unknown
from boardsearch.base.notation import format_count
from boardsearch.core.components import Instance
from boardsearch.core.problem import find_problem
from boardsearch.core.result import Answer, Status, WrongAnswerError, solved
from boardsearch.files.decoding import lines_of


class Verdict(NamedTuple):
    """Whether a solution is right. The fields are those of `--json`."""

    right: bool
    read_as: str
    detail: str | None = None  # the first wrong step
    hint: str | None = None
    path_length: int | None = None
    path_cost: float | None = None


def verify_solution(
    views: Sequence[InstanceView], id: str | None, text: str, as_json: bool, stream: TextIO
) -> None:
    """Print the verdict on a solution. The exit status is 1 if the solution is wrong."""
    view = _chosen(views, id)
    with naming("--solution"):
        written = read_written(_standard_input() if text == "-" else text)
        if view.instance.task == "count":
            raise InputError("it is one solution, and not a count; leave out --task count")
        if written.says_unsolvable:
            verdict = _on_unsolvable(view.instance)
        else:
            verdict = _on_solution(view.instance, view.interpret(written))
    if as_json:
        record = {"instance": view.id, "problem": view.instance.problem, **verdict._asdict()}
        print(json.dumps(record), file=stream)
    else:
        print(_as_text(view, verdict), file=stream)
    raise typer.Exit(0 if verdict.right else 1)


def _chosen(views: Sequence[InstanceView], id: str | None) -> InstanceView:
    chosen = [view for view in views if id in (None, view.id)]
    if not chosen:
        raise unknown("--id", id, [view.id for view in views[:20]])
    if len(chosen) > 1:
        mend = "give one file" if id else f"choose one with --id, as in --id {chosen[0].id}"
        raise InputError(f"a solution is for one instance, and there are {len(chosen):,}; {mend}")
    return chosen[0]


def _standard_input() -> str:
    data = sys.stdin.buffer.read()
    if not data.strip():
        raise InputError("standard input is empty; for a path of no moves, write none")
    return data.decode() if data.isascii() and b"\0" not in data else "\n".join(lines_of(data))


def _on_unsolvable(instance: Instance) -> Verdict:
    read_as = "the claim that there is no solution"
    try:
        confirmed = find_problem(instance.problem).verify(instance, Answer(Status.UNSOLVABLE))
    except WrongAnswerError as fault:
        return Verdict(False, read_as, str(fault))
    if not confirmed:
        raise InputError("the verifier cannot tell whether this is unsolvable; try `solve`")
    return Verdict(True, read_as)


def _on_solution(instance: Instance, interpretations: Sequence[Interpretation]) -> Verdict:
    """Judge by the first interpretation. If only another would be right, ask which is meant."""
    first, *others = interpretations
    verdict = _judged(instance, first)
    if not verdict.right:
        for other in others:
            if _judged(instance, other).right:
                raise InputError(
                    f"it is ambiguous: it is wrong as {first.description}, but right as "
                    f"{other.description}. If you mean the second, {other.mend}. "
                    f"Read the first way, {verdict.detail}"
                )
    return verdict


def _judged(instance: Instance, read: Interpretation) -> Verdict:
    if read.fault:
        return Verdict(False, read.description, read.fault, read.hint)
    problem = find_problem(instance.problem)
    try:
        problem.verify(instance, solved(read.solution))
    except WrongAnswerError as fault:
        return Verdict(False, read.description, str(fault), read.hint)
    length = problem.path_length(instance, read.solution)
    cost = problem.path_cost(instance, read.solution) if problem.path_cost else length
    return Verdict(True, read.description, path_length=length, path_cost=cost)


def _as_text(view: InstanceView, verdict: Verdict) -> str:
    lines = [view.heading, f"Read as {verdict.read_as}.", ""]
    if not verdict.right:
        lines.append(f"Wrong: {verdict.detail}.")
        if verdict.hint:
            lines.append(verdict.hint)
    elif verdict.path_length is None:
        lines.append("Right.")
    else:
        lines.append(_on_right_path(view.instance, verdict.path_length, verdict.path_cost))
    return "\n".join(lines)


def _on_right_path(instance: Instance, length: int, cost: float | None) -> str:
    moves = format_count(length, "move")
    if not find_problem(instance.problem).has_shortest:
        return f"Right: {moves}."
    if instance.weighted:
        moves += f", at a cost of {cost:.9g}"
    better = "cheaper" if instance.weighted else "shorter"
    return f"Right: it reaches the goal in {moves}. Whether a {better} path exists was not checked."
