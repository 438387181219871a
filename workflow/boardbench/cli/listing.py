"""`boardbench list`: what each part declares about itself."""

import json
import re
import textwrap
from typing import Any

from boardbench.cli.options import AsJson, Plugins, load_plugins
from boardbench.cli.output import results_stream
from boardbench.contract import module_of
from boardsearch.core.components import Algorithm, Heuristic, Part
from boardsearch.core.parameters import format_value
from boardsearch.core.problem import Problem, find_problem, problem_names


def list_parts(plugin: Plugins = None, as_json: AsJson = False) -> None:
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
        "algorithms": [_algorithm(part, problem) for part in problem.algorithms.values()],
        "heuristics": [_heuristic(part, problem) for part in problem.heuristics.values()],
        "generators": [{"name": name, "description": text} for name, text in generators.items()],
    }


def _part(part: Part) -> dict[str, Any]:
    parameters = [
        {"name": p.name, "default": p.default, "description": p.description}
        for p in part.parameters
    ]
    return {
        "name": part.name,
        "title": re.sub(r" \{\w+\}", "", part.title),
        "description": part.description,
        "parameters": parameters,
        "plugin": bool(part.plugin_digest),
    }


def _algorithm(part: Algorithm, problem: Problem) -> dict[str, Any]:
    defaults = {parameter.name: parameter.default for parameter in part.parameters}
    return _part(part) | {
        "complete": part.complete,
        "optimal": part.optimal(**defaults) if problem.has_shortest else None,
        "tasks": list(filter(None, part.tasks)),
        "default_heuristic": part.default_heuristic,
        "heuristics": list(part.only_heuristics or problem.heuristics)
        if part.default_heuristic
        else [],
    }


def _heuristic(part: Heuristic, problem: Problem) -> dict[str, Any]:
    guarantees = {"admissible": part.admissible, "consistent": part.consistent}
    return _part(part) | (guarantees if problem.has_shortest else {})


def tags(part: dict[str, Any]) -> list[str]:
    """A described part's guarantees, in words."""
    words = [word for word in ("optimal", "admissible", "consistent", "plugin") if part.get(word)]
    words += ["incomplete"] * (part.get("complete") is False)
    words += ["not admissible"] * (part.get("admissible") is False)
    words += [f"tasks: {' '.join(part['tasks'])}"] if part.get("tasks") else []
    return words + (
        [f"default heuristic: {part['default_heuristic']}"] if part.get("default_heuristic") else []
    )


def _text(problem: dict[str, Any]) -> str:
    lines = [f"{problem['name']}: {problem['description']}"]
    for kind in ("algorithms", "heuristics", "generators"):
        lines += [f"\n  {kind}"] * bool(problem[kind])
        for part in problem[kind]:
            paragraphs = [
                part["description"] + (f" [{'; '.join(tags(part))}]" if tags(part) else "")
            ]
            paragraphs += [
                p["name"]
                + ("" if p["default"] is None else f"={format_value(p['default'])}")
                + f": {p['description']}"
                for p in part.get("parameters", ())
            ]
            indents = [f"    {part['name']:21} "] + [" " * 28] * len(paragraphs)
            lines += [
                textwrap.fill(
                    text or "-", 100, initial_indent=indent, subsequent_indent=" " * len(indent)
                )
                for text, indent in zip(paragraphs, indents, strict=False)
            ]
    return "\n".join(lines)
