"""`boardbench list`: what each part declares about itself."""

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
        else:
            print(
                _markdown(problems) if markdown else "\n\n".join(map(_text, problems)), file=stream
            )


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
    return _component(component) | {
        "complete": component.complete,
        "optimal": component.bound_with(defaults, True) == 1 if problem.has_shortest else None,
        "anytime": component.anytime,
        "generic": problem.has_shortest and component.name in components(Algorithm, ANY_DOMAIN),
        "tuned": component.name in problem.twins and not component.plugin_digest,
        "tasks": list(filter(None, component.tasks)),
        "default_heuristic": component.default_heuristic,
        "heuristics": list(component.only_heuristics or problem.heuristics)
        if component.default_heuristic
        else [],
    }


def _heuristic(component: Heuristic, problem: Problem) -> dict[str, Any]:
    guarantees = {"admissible": component.admissible, "consistent": component.consistent}
    return _component(component) | (guarantees if problem.has_shortest else {})


def tags(component: dict[str, Any]) -> list[str]:
    """A described part's guarantees, in words."""
    words = [
        word
        for word in ("optimal", "bounded", "admissible", "consistent", "generic", "tuned", "plugin")
        if component.get(word)
    ]
    if component.get("anytime"):
        words.append("anytime")
    if component.get("any_cost") is False:
        words.append("unit cost only")
    if component.get("complete") is False:
        words.append("incomplete")
    if component.get("admissible") is False:
        words.append("not admissible")
    words += [f"tasks: {' '.join(component['tasks'])}"] if component.get("tasks") else []
    return words + (
        [f"default heuristic: {component['default_heuristic']}"]
        if component.get("default_heuristic")
        else []
    )


def _text(problem: dict[str, Any]) -> str:
    lines = [f"{problem['name']}: {problem['description']}"]
    for kind in _KINDS:
        if problem[kind]:
            lines.append(f"\n  {kind}")
        for component in problem[kind]:
            paragraphs = [
                component["description"]
                + (f" [{'; '.join(tags(component))}]" if tags(component) else "")
            ]
            paragraphs += [
                f"{_setting(p)}: {p['description']}" for p in component.get("parameters", ())
            ]
            indents = [f"    {component['name']:21} "] + [" " * 28] * len(paragraphs)
            lines += [
                textwrap.fill(
                    text or "-", 100, initial_indent=indent, subsequent_indent=" " * len(indent)
                )
                for text, indent in zip(paragraphs, indents, strict=False)
            ]
    return "\n".join(lines)


def _setting(parameter: dict[str, Any]) -> str:
    default = "" if parameter["default"] is None else f"={format_value(parameter['default'])}"
    return f"{parameter['name']}{default}"


def _markdown(problems: list[dict[str, Any]]) -> str:
    """docs/solver-reference.md is this."""
    lines = [
        "# Solver reference",
        "",
        "Made from the declarations by `boardbench list --markdown`. A parameter is shown with its",
        "default, and `optimal` holds at the defaults. A `generic` algorithm runs on any domain,",
        "and a `tuned` one has a faster kernel here. [Solvers](solvers.md) has the details.",
    ]
    for problem in problems:
        lines += ["", f"## {problem['name']}", "", problem["description"]]
        for kind in filter(problem.get, _KINDS):
            lines += ["", f"| {kind} | what it does | declares | parameters |", "|---|---|---|---|"]
            for one in problem[kind]:
                own = [p for p in one.get("parameters", ()) if p["name"] != TUNED.name]
                settings = "<br>".join(f"`{_setting(p)}`: {p['description']}" for p in own)
                cells = f"`{one['name']}`", one["description"], "; ".join(tags(one)), settings
                lines.append(f"| {' | '.join(cell.replace('|', '&#124;') for cell in cells)} |")
    return "\n".join(lines)
