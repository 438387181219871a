"""`boardbench list`: what each component declares about itself."""

import json
import re
import textwrap
from typing import Annotated, Any

import typer

from boardbench.cli.options import AsJson, Plugins, load_plugins
from boardbench.cli.output import results_stream
from boardbench.contract import folder_of, set_reader_of
from boardsearch.core.components import TUNED, Algorithm, Component, Heuristic, Priority
from boardsearch.core.parameters import format_value, resolve_params
from boardsearch.core.problem import Problem, find_problem, problem_names
from boardsearch.core.registry import ANY_DOMAIN, components

_KINDS = ("algorithms", "priorities", "heuristics", "generators")


def list_components(
    plugin: Plugins = None,
    as_json: AsJson = False,
    markdown: Annotated[bool, typer.Option("--markdown", help="Print tables in Markdown.")] = False,
) -> None:
    """List the problems, algorithms, priorities, heuristics and generators."""
    with results_stream() as stream:
        load_plugins(plugin)
        problems = [describe(find_problem(name)) for name in problem_names()]
        if as_json:
            print(json.dumps({"problems": problems}), file=stream)
        elif markdown:
            print(_markdown(_with_generic_apart(problems)), file=stream)
        else:
            print("\n\n".join(map(_text, _with_generic_apart(problems))), file=stream)


def describe(problem: Problem) -> dict[str, Any]:
    """A problem and all its components."""
    built_in = set_reader_of(folder_of(problem.name)).generators
    generators = {name: {"name": name, "description": text} for name, text in built_in.items()}
    generators |= {name: _component(one) for name, one in problem.generators.items()}
    priorities = components(Priority, ANY_DOMAIN).values() if problem.has_shortest else ()
    return {
        "name": problem.name,
        "description": problem.description,
        "algorithms": [_algorithm(one, problem) for one in problem.algorithms.values()],
        "priorities": [_component(one) | {"bounded": one.bounded} for one in priorities],
        "heuristics": [_heuristic(one, problem) for one in problem.heuristics.values()],
        "generators": list(generators.values()),
    }


def _with_generic_apart(problems: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """For a reader: the parts that all path problems share, once, and then each problem's own."""
    first = next(problem for problem in problems if problem["priorities"])
    shared = {
        "name": "any path problem",
        "description": "These serve tiles, the domains below, and the problems of plug-ins.",
        "algorithms": [_without_problem(one) for one in first["algorithms"] if one["generic"]],
        "priorities": first["priorities"],
        "heuristics": [],
        "generators": [],
    }
    own: list[dict[str, Any]] = [
        problem
        | {"algorithms": [one for one in problem["algorithms"] if not one["generic"]]}
        | {"priorities": []}
        for problem in problems
    ]
    return [shared, *own]


def _without_problem(algorithm: dict[str, Any]) -> dict[str, Any]:
    return algorithm | {"default_heuristic": None}


def _component(component: Component) -> dict[str, Any]:
    parameters = [
        {"name": p.name, "default": p.default, "description": p.description}
        for p in component.parameters
    ]
    return {
        "name": component.name,
        "title": re.sub(r" \{\w+\}", "", component.title),
        "description": component.description,
        "parameters": parameters,
        "any_cost": component.any_cost,
        "plugin": bool(component.plugin_digest),
    }


def _algorithm(component: Algorithm, problem: Problem) -> dict[str, Any]:
    defaults = resolve_params([component], {})
    optimal = None
    if problem.has_shortest:
        optimal = component.bound_with(defaults, consistent=True) == 1
    heuristics: list[str] = []
    if component.default_heuristic:
        heuristics = list(component.only_heuristics or problem.heuristics)
    return _component(component) | {
        "complete": component.complete,
        "optimal": optimal,
        "anytime": component.anytime,
        "generic": problem.has_shortest and component.name in components(Algorithm, ANY_DOMAIN),
        "tuned": component.name in problem.twins and not component.plugin_digest,
        "tasks": list(filter(None, component.tasks)),
        "default_heuristic": component.default_heuristic,
        "heuristics": heuristics,
    }


def _heuristic(component: Heuristic, problem: Problem) -> dict[str, Any]:
    described = _component(component)
    if problem.has_shortest:
        described["admissible"] = component.admissible
        described["consistent"] = component.consistent
        defaults = (*problem.preferred_heuristics, problem.default_heuristic)
        described["default"] = component.name in defaults
    return described


def tags(component: dict[str, Any]) -> list[str]:
    """The guarantees of a component from `describe`, in words."""
    flags = ("default", "optimal", "bounded", "admissible", "consistent", "tuned", "plugin")
    words = [word for word in flags if component.get(word)]
    if component.get("anytime"):
        words.append("anytime")
    if component.get("any_cost") is False:
        words.append("unit cost only")
    if component.get("complete") is False:
        words.append("incomplete")
    if component.get("admissible") is False:
        words.append("not admissible")
    if component.get("tasks"):
        words.append(f"tasks: {' '.join(component['tasks'])}")
    if component.get("default_heuristic"):
        words.append(f"default heuristic: {component['default_heuristic']}")
    return words


def _text(problem: dict[str, Any]) -> str:
    lines = [f"{problem['name']}: {problem['description']}"]
    for kind in _KINDS:
        if problem[kind]:
            lines.append(f"\n  {kind}")
        for component in problem[kind]:
            summary = component["description"]
            if words := tags(component):
                summary += f" [{'; '.join(words)}]"
            lines.append(_wrapped(summary, f"    {component['name']:21} "))
            for parameter in component.get("parameters", ()):
                text = f"{_setting(parameter)}: {parameter['description']}"
                lines.append(_wrapped(text, " " * 28))
    return "\n".join(lines)


def _wrapped(text: str, prefix: str) -> str:
    """Wrap a paragraph that starts after a prefix. Later lines are indented as far."""
    indent = " " * len(prefix)
    return textwrap.fill(text or "-", 100, initial_indent=prefix, subsequent_indent=indent)


def _setting(parameter: dict[str, Any]) -> str:
    default = "" if parameter["default"] is None else f"={format_value(parameter['default'])}"
    return f"{parameter['name']}{default}"


def _markdown(problems: list[dict[str, Any]]) -> str:
    """The text of docs/solver-reference.md."""
    lines = [
        "# Solver reference",
        "",
        "Made from the declarations by `boardbench list --markdown`. A parameter is shown with its",
        "default, and `optimal` holds at the defaults. A `tuned` algorithm has a faster kernel",
        "for tiles or the knight. [Solvers](solvers.md) has the details.",
    ]
    for problem in problems:
        lines += ["", f"## {problem['name']}", "", problem["description"]]
        for kind in filter(problem.get, _KINDS):
            lines += ["", f"| {kind} | what it does | declares | parameters |", "|---|---|---|---|"]
            lines += map(_markdown_row, problem[kind])
    return "\n".join(lines)


def _markdown_row(component: dict[str, Any]) -> str:
    settings = [
        f"`{_setting(parameter)}`: {parameter['description']}"
        for parameter in component.get("parameters", ())
        if parameter["name"] != TUNED.name
    ]
    cells = [
        f"`{component['name']}`",
        component["description"],
        "; ".join(tags(component)),
        "<br>".join(settings),
    ]
    escaped = [cell.replace("|", "&#124;") for cell in cells]
    return f"| {' | '.join(escaped)} |"
