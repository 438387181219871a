"""`boardbench list`: what each part declares about itself."""

import json
import re
import textwrap
from typing import Any

from boardbench.cli.options import AsJson, Plugins, load_plugins
from boardbench.cli.output import results_stream
from boardbench.contract import module_of
from boardsearch.core.components import Algorithm, Component, Heuristic
from boardsearch.core.parameters import format_value
from boardsearch.core.problem import Problem, find_problem, problem_names


def list_components(plugin: Plugins = None, as_json: AsJson = False) -> None:
    """List the problems, algorithms, heuristics and generators."""
    with results_stream() as stream:
        load_plugins(plugin)
        problems = [describe(find_problem(name)) for name in problem_names()]
        print(
            json.dumps({"problems": problems}) if as_json else "\n\n".join(map(_text, problems)),
            file=stream,
        )


def describe(problem: Problem) -> dict[str, Any]:
    """A problem and all its parts."""
    generators = module_of(problem.name, "sets").SETS.generators
    return {
        "name": problem.name,
        "description": problem.description,
        "algorithms": [_algorithm(component, problem) for component in problem.algorithms.values()],
        "heuristics": [_heuristic(component, problem) for component in problem.heuristics.values()],
        "generators": [{"name": name, "description": text} for name, text in generators.items()],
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
        "plugin": bool(component.plugin_digest),
    }


def _algorithm(component: Algorithm, problem: Problem) -> dict[str, Any]:
    defaults = {parameter.name: parameter.default for parameter in component.parameters}
    return _component(component) | {
        "complete": component.complete,
        "optimal": component.optimal(**defaults) if problem.has_shortest else None,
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
        word for word in ("optimal", "admissible", "consistent", "plugin") if component.get(word)
    ]
    words += ["incomplete"] * (component.get("complete") is False)
    words += ["not admissible"] * (component.get("admissible") is False)
    words += [f"tasks: {' '.join(component['tasks'])}"] if component.get("tasks") else []
    return words + (
        [f"default heuristic: {component['default_heuristic']}"]
        if component.get("default_heuristic")
        else []
    )


def _text(problem: dict[str, Any]) -> str:
    lines = [f"{problem['name']}: {problem['description']}"]
    for kind in ("algorithms", "heuristics", "generators"):
        lines += [f"\n  {kind}"] * bool(problem[kind])
        for component in problem[kind]:
            paragraphs = [
                component["description"]
                + (f" [{'; '.join(tags(component))}]" if tags(component) else "")
            ]
            paragraphs += [
                p["name"]
                + ("" if p["default"] is None else f"={format_value(p['default'])}")
                + f": {p['description']}"
                for p in component.get("parameters", ())
            ]
            indents = [f"    {component['name']:21} "] + [" " * 28] * len(paragraphs)
            lines += [
                textwrap.fill(
                    text or "-", 100, initial_indent=indent, subsequent_indent=" " * len(indent)
                )
                for text, indent in zip(paragraphs, indents, strict=False)
            ]
    return "\n".join(lines)
