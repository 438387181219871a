"""Refuses arguments of `solve` that are of the wrong kind, and says what to write instead."""

import numbers
import re
import reprlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from types import ModuleType

import numpy as np

from boardsearch.base.errors import InputError
from boardsearch.core.components import Instance
from boardsearch.core.displayed import Displayed
from boardsearch.core.problem import find_problem, packaged_problems, problem_names
from boardsearch.core.result import Result

# Keywords that belong elsewhere, unless a solver has a parameter of that name.
_OF_INSTANCES = ("goal", "size", "cost", "task", "placed", "distinct", "start", "order", "closed")
_OF_LIMITS = {"time_limit": "time", "node_limit": "nodes", "memory_limit": "memory"}
_LARGEST_SIZE = 10**7


def check_instance(instance: object, *later: object) -> None:
    """Refuse what is not an instance. `later` are the arguments that follow it."""
    if isinstance(instance, Displayed):
        return
    if any(isinstance(argument, Displayed) for argument in later):
        raise InputError("the instance comes first: solve(instance, algorithm, heuristic)")
    raise InputError(f"solve needs an instance, not {reprlib.repr(instance)}; {_mend(instance)}")


def _mend(given: object) -> str:
    """How to get an instance from what was given in its place."""
    if field := _instance_field(given):
        return f"that is a record of a file, so write solve(record.{field})"
    if isinstance(given, Result):
        return "that is already a result"
    if isinstance(given, list | tuple) and given:
        if field := _instance_field(given[0]):
            return f"solve one at a time: [solve(record.{field}) for record in records]"
        if isinstance(given[0], Displayed):
            return "solve one at a time: [solve(instance) for instance in instances]"
    if isinstance(given, Iterator):
        return "solve one at a time: [solve(instance) for instance in instances]"
    name = given.__name__.rpartition(".")[2] if isinstance(given, ModuleType) else given
    name = getattr(name, "name", name) if hasattr(name, "parse") else name
    if isinstance(name, str) and name in problem_names():
        problem = name if name in packaged_problems() else f"search.declared({name!r})"
        return f"make one with {problem}.parse(…), and write solve(instance, algorithm, heuristic)"
    if isinstance(given, Path) or (isinstance(given, str) and re.search(r"\.[A-Za-z]+$", given)):
        return f"read the file first, as in tiles.read({str(given)!r}), and solve its puzzles"
    if isinstance(given, numbers.Integral):
        if int(given) <= _LARGEST_SIZE:
            return f"write solve(queens.parse({given})) or solve(knight.parse({given}))"
        given = str(given)  # such as 123456780
    if isinstance(given, str) and re.fullmatch(r"\d+x\d+", given):
        return f"write solve(knight.parse({given!r}))"
    if isinstance(given, str) and re.fullmatch(r"\d{1,3}", given):
        return f"write solve(queens.parse({given!r})) or solve(knight.parse({given!r}))"
    state = "…"
    if isinstance(given, str | list | tuple | np.ndarray):
        text = repr(given.tolist() if isinstance(given, np.ndarray) else given)
        state = text if len(text) <= 80 else "…"
    return (
        f"write solve(tiles.parse({state})), or for another problem "
        f"solve(search.declared('pancake').parse({state}))"
    )


def _instance_field(record: object) -> str | None:
    """The field in which a record from `read` has its instance."""
    for name in ("puzzle", "instance"):
        if isinstance(getattr(record, name, None), Displayed):
            return name
    return None


def check_names(instance: Instance, algorithm: object, heuristic: object) -> None:
    """Refuse an algorithm or a heuristic that is not a name, or that is in the other's place."""
    problem = find_problem(instance.problem)
    for kind, given, known in (
        ("algorithm", algorithm, problem.algorithms),
        ("heuristic", heuristic, problem.heuristics),
    ):
        if given is None or isinstance(given, str):
            continue
        name = getattr(given, "__name__", getattr(given, "name", None))
        if isinstance(name, str) and name in {*problem.algorithms, *problem.heuristics}:
            other_kind = "heuristic" if kind == "algorithm" else "algorithm"
            role = kind if name in known else other_kind
            raise InputError(f"the {role} is given by its name; write {role}={name!r}")
        if callable(given):
            raise InputError(
                f"the {kind} is given by its name; declare the function with "
                f"{_decorator(instance.problem, kind)}, and then pass its name in quotes"
            )
        raise InputError(
            f"the {kind} is one name, such as {next(iter(known))!r}, not {reprlib.repr(given)}; "
            "what follows the heuristic needs its keyword, as in weight=2 or limits=Limits(time=1)"
        )
    if algorithm in problem.heuristics.keys() - problem.algorithms.keys():
        mend = f"solve(instance, heuristic={algorithm!r})"
        if heuristic in problem.algorithms:
            mend = f"solve(instance, {heuristic!r}, {algorithm!r})"
        raise InputError(
            f"{algorithm!r} is a heuristic, and the algorithm comes first; write {mend}"
        )


def _decorator(problem: str, kind: str) -> str:
    if kind == "algorithm":
        return (
            "@search.algorithm()"
            if find_problem(problem).has_shortest
            else f"@{problem}.algorithm()"
        )
    owner = f"search.declared({problem!r})" if find_problem(problem).definition else problem
    return f"@{owner}.heuristic()"


def check_keywords(instance: Instance, params: Mapping[str, object]) -> None:
    """Refuse a keyword that describes the instance or a limit, and is no solver's parameter."""
    problem = find_problem(instance.problem)
    for name in params.keys() & {*_OF_INSTANCES, *_OF_LIMITS}:
        if name in problem.solver_parameters:
            continue
        if name in _OF_LIMITS:
            mend = f"limits=Limits({_OF_LIMITS[name]}={params[name]!r})"
            raise InputError(f"{name} is not a parameter; write {mend}")
        raise InputError(f"{name} describes the instance, so give it to `parse`, not to `solve`")
