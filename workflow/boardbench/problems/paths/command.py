"""`boardbench solve`, `verify` and `check`, for a problem that `search.problem` defines."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, TypeVar

import numpy as np
import typer

from boardbench.cli.checking import AUDIT_TIME, AuditTime, Checked, check_heuristic, describe_audit
from boardbench.cli.commands import set_parameters, solve_command, verify_command
from boardbench.cli.files import views_from
from boardbench.cli.instance_view import InstanceView
from boardbench.cli.options import (
    AsJson,
    Params,
    Plugins,
    naming,
    text_option,
)
from boardbench.contract import Event
from boardbench.problems.paths import notation
from boardsearch.base.errors import InputError
from boardsearch.base.notation import parse_integer
from boardsearch.core.components import size_name
from boardsearch.core.parameters import format_value
from boardsearch.core.problem import Problem
from boardsearch.core.result import Result
from boardsearch.core.solver import Solver
from boardsearch.files.reading import Record
from boardsearch.runtime.driver import DEFAULT_SEED
from boardsearch.search.audit import plain, values_of
from boardsearch.search.defining.problem import DeclaredProblem
from boardsearch.search.defining.reading import Listed, read_instances
from boardsearch.search.defining.world import Entry, PathInstance, words

Returned = TypeVar("Returned")
Goal = Annotated[str | None, text_option("STATE", "Default: the problem's own.")]


def commands_of(problem: Problem) -> dict[str, Callable[..., None]]:
    """The functions of a problem's commands, by the command's name."""
    instances = _for_problem(_instances, problem.definition)
    return {
        "solve": solve_command(instances, problem.description),
        "verify": verify_command(instances, notation.HELP),
        "check": _for_problem(_check, problem.definition),
    }


def _for_problem(
    command: Callable[..., Returned], definition: DeclaredProblem
) -> Callable[..., Returned]:
    """Bind a command's first two arguments: the problem, and its options, which become `--NAME`."""

    def run(**given: Any) -> Returned:
        written = {option.name: given.pop(option.name) for option in definition.options}
        own = {name: value for name, value in written.items() if value is not None}
        return command(definition, definition.parse_options(own), **given)

    arguments = list(inspect.signature(command).parameters.values())[2:]
    for option in definition.options:
        default = f" Default: {format_value(option.default)}." if option.default != "" else ""
        about = f"{option.description[:1].upper()}{option.description[1:]}.{default}"
        annotation = Annotated[str | None, text_option("VALUE", about)]
        kind = inspect.Parameter.KEYWORD_ONLY
        arguments.append(inspect.Parameter(option.name, kind, default=None, annotation=annotation))
    set_parameters(run, arguments)
    run.__doc__ = command.__doc__
    return run


def _instances(
    definition: DeclaredProblem,
    own_options: Mapping[str, Any],
    state: Annotated[str | None, typer.Argument(help='The start, such as "2 0 3 1".')] = None,
    goal: Goal = None,
    size: Annotated[str | None, text_option("N", "Default: the length of the state.")] = None,
    file: Annotated[str | None, text_option("FILE", "A file of instances, or a glob.")] = None,
    column: Annotated[
        str | None, text_option("NAME", "The file's column of starts. Default: state.")
    ] = None,
) -> list[InstanceView]:
    with naming("--size"):
        number = None if size is None else parse_integer(size, least=1)
    if state is not None and file is None and column is None:
        instance = definition.parse(state, number, goal, **own_options)
        views = [_view(instance, instance.problem)]
    elif state is None and file is not None:
        reading = read_instances(definition, file, number, goal, column, own_options)
        views = views_from(reading, _listed_view, "Instance")
    else:
        raise InputError("give a state; or else --file, perhaps with --column")
    return views


def _listed_view(record: Record[Listed], name: str) -> InstanceView:
    instance, optimum = record.instance
    return replace(_view(instance, name), optimum=optimum)


def _view(instance: PathInstance, name: str) -> InstanceView:
    facts = {"state": instance.start, **_facts(instance)}
    heading = f"{name}, {_setting(instance)}"
    interpret = partial(notation.interpret, instance)
    trace_path = partial(_trace, instance)
    return InstanceView(instance, heading, interpret, facts=facts, trace_path=trace_path)


def _facts(instance: PathInstance) -> dict[str, object]:
    return {"size": instance.size, "world": instance.world.name, "goal": instance.goal}


def _setting(instance: PathInstance) -> str:
    world = instance.world.name or f"size {size_name(instance)}"
    return f"{world}, goal {words(instance.goal)}"


def _trace(instance: PathInstance, solver: Solver, result: Result) -> Iterator[tuple[Event, str]]:
    """For each state of the solution's path: its event, and the text that `--trace` prints."""
    states, costs = zip(*solver.problem.definition.replay(instance, result.solution), strict=True)
    values = np.zeros(len(states))
    if solver.heuristic:
        values = values_of(solver.heuristic.prepared(instance, solver.params), np.array(states))
    for state, g, h in zip(states, map(plain, np.cumsum(costs)), map(plain, values), strict=True):
        event = {"event": "step", "state": state, "f": g + h, "g": g, "h": h}
        yield event, f"F = {g + h:.9g}, G = {g:.9g}, H = {h:.9g}: {words(state)}"


def _check(
    definition: DeclaredProblem,
    own_options: Mapping[str, Any],
    heuristic: Annotated[str, text_option("NAME", "The heuristic to audit.")],
    size: Annotated[str | None, text_option("N", "The size to test it on.")] = None,
    goal: Goal = None,
    param: Params = None,
    plugin: Plugins = None,
    seed: Annotated[int, typer.Option(help="For the sample.")] = DEFAULT_SEED,
    time_limit: AuditTime = AUDIT_TIME,
    as_json: AsJson = False,
) -> None:
    """Test a heuristic against true distances. Exits 1 if a declared property is false."""
    if size is None and not own_options:
        raise InputError("give the size to test it on, with --size")
    solved = definition.solved(size, **own_options)
    if goal is not None:
        with naming("--goal"):
            solved = definition.instance_of(Entry(goal, goal), solved)

    def describe(checked: Checked) -> str:
        heading = f"{checked.name} on {solved.problem}, {_setting(solved)}"
        return describe_audit(checked, heading, "state", words)

    check_heuristic(
        solved, heuristic, param, seed, time_limit, _facts(solved), None if as_json else describe
    )
