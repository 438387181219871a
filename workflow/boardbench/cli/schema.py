"""`boardbench schema`: the config's JSON Schema, made from the models that parse a config.

It checks keys and the form of values. Whether they fit together is left to `boardbench plan`.
Where a config names a problem, generator, algorithm or heuristic that is not loaded, that is taken
for a plug-in's, and any further key is allowed there.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from pydantic.json_schema import GenerateJsonSchema

from boardbench.cli.options import Plugins, load_plugins
from boardbench.cli.output import results_stream
from boardbench.config.fields import TEXT, ConfigModel, Schema, one_or_many
from boardbench.config.model import Config, SolverEntry
from boardbench.contract import folder_of, module_of, recorder_of, set_reader_of
from boardbench.planning.views import FIGURE_KINDS, TABLE_KINDS
from boardsearch.core.components import Component
from boardsearch.core.problem import Problem, find_problem, problem_names

_DRAFT = "http://json-schema.org/draft-07/schema#"  # the latest that all editors support


def schema(plugin: Plugins = None) -> None:
    """Print the config's JSON Schema, with which an editor completes and checks keys."""
    with results_stream() as results:
        load_plugins(plugin)
        results.write(schema_text())


def schema_text() -> str:
    """The schema as a JSON file, for the built-in problems and the loaded plug-ins."""
    problems = [find_problem(name) for name in problem_names()]
    root = _schema_of(Config)
    definitions = root.pop("$defs")
    for problem in problems:
        definitions[f"{problem.name}_set"] = _set_of(problem)
    root["properties"]["instance_sets"]["additionalProperties"] = _any_set(problems)
    _add_kinds(definitions, problems)
    entry = definitions["SolverEntry"] = _schema_of(SolverEntry)
    entries = one_or_many({"$ref": "#/definitions/SolverEntry"})
    definitions["ExperimentConfig"]["properties"]["solvers"] |= entries
    _add_solvers(entry, problems)
    # A plug-in's problem brings its own default heuristic, whose parameters are not known.
    known_problem = {"properties": {"problem": {"enum": list(problem_names())}}}
    root["if"] = _each_of("instance_sets", known_problem)
    solvers = one_or_many(_only_known_parameters(entry, problems))
    root["then"] = _each_of("experiments", {"properties": {"solvers": solvers}})
    whole = {"$schema": _DRAFT, **root, "definitions": definitions}
    return json.dumps(whole, indent=1) + "\n"


class _Generator(GenerateJsonSchema):
    """Leaves out titles, and the defaults that are not written in a config as they are stored."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def model_schema(self, schema: Any) -> Schema:
        found = super().model_schema(schema)
        found.pop("title", None)  # the name of a class means nothing to a user
        return found

    def default_schema(self, schema: Any) -> Schema:
        if isinstance(schema.get("default"), str | int | float):
            return super().default_schema(schema)
        return self.generate_inner(schema["schema"])


def _schema_of(model: type[ConfigModel]) -> Schema:
    return model.model_json_schema(
        ref_template="#/definitions/{model}", schema_generator=_Generator
    )


def _each_of(section: str, rule: Schema) -> Schema:
    """Apply a rule to each set, or to each experiment."""
    return {"properties": {section: {"additionalProperties": rule}}}


def _any_set(problems: Sequence[Problem]) -> Schema:
    """An instance set, whose other keys depend on its problem."""
    names = [problem.name for problem in problems]
    by_problem = [
        {
            "if": {"properties": {"problem": {"const": name}}, "required": ["problem"]},
            "then": {"$ref": f"#/definitions/{name}_set"},
        }
        for name in names
    ]
    problem = TEXT | {"description": "A built-in problem, or a plug-in's.", "examples": names}
    return {
        "type": "object",
        "properties": {"problem": problem},
        "required": ["problem"],
        "allOf": by_problem,
    }


def _set_of(problem: Problem) -> Schema:
    """A set of one problem: its model's keys, its options, and its generators' parameters."""
    folder = folder_of(problem.name)
    found = _schema_of(module_of(folder, "sets").MODEL)
    properties = found["properties"]
    for option in problem.definition.options if problem.definition else ():
        properties[option.name] = {"description": option.description}
    for name, parameter in _parameters(problem.generators.values()).items():
        properties.setdefault(name, parameter)
    generator = properties.get("generator")
    if generator is None or TEXT not in generator["anyOf"]:  # it takes no plug-in's generator
        properties["problem"] = True
        return found
    names = list(dict.fromkeys([*set_reader_of(folder).generators, *problem.generators]))
    generator["examples"] = names
    del found["additionalProperties"]
    found["if"] = {"properties": {"generator": {"enum": [*names, None]}}}
    found["then"] = _only(["problem", *properties])
    return found


def _add_kinds(definitions: dict[str, Schema], problems: Sequence[Problem]) -> None:
    """Have an editor offer the kinds of figures and tables."""
    figures = set(FIGURE_KINDS)
    tables = set(TABLE_KINDS)
    for problem in problems:
        recorder = recorder_of(folder_of(problem.name))
        figures.update(recorder.figures)
        tables.update(recorder.tables)
    definitions["FigureRequest"]["properties"]["kind"]["examples"] = sorted(figures)
    definitions["TableRequest"]["properties"]["kind"]["examples"] = sorted(tables)


def _add_solvers(entry: Schema, problems: Sequence[Problem]) -> None:
    """Have an editor offer the names of algorithms, heuristics and parameters."""
    properties = entry["properties"]
    for key in ("algorithm", "heuristic"):
        names = TEXT | {"examples": _names(problems, key)}
        choices = one_or_many(names)["anyOf"]
        if key not in entry["required"]:
            choices.append({"type": "null"})
        properties[key]["anyOf"] = choices
    components = [*_components(problems, "algorithm"), *_components(problems, "heuristic")]
    for name, parameter in _parameters(components).items():
        properties.setdefault(name, parameter)


def _only_known_parameters(entry: Schema, problems: Sequence[Problem]) -> Schema:
    """Refuse an entry's unknown keys, unless it names an unknown algorithm or heuristic."""
    known = {
        key: one_or_many({"enum": [*_names(problems, key), None]})
        for key in ("algorithm", "heuristic")
    }
    keys = _only(entry["properties"])
    keys["patternProperties"] = {rf"\.({'|'.join(entry['properties'])})$": True}  # PART.NAME
    return {"type": "object", "if": {"properties": known}, "then": keys}


def _only(keys: Iterable[str]) -> Schema:
    """Allow these keys and no others."""
    return {"properties": dict.fromkeys(keys, True), "additionalProperties": False}


def _components(problems: Sequence[Problem], kind: str) -> list[Component]:
    """Every "algorithm" or every "heuristic" of these problems."""
    return [one for problem in problems for one in getattr(problem, f"{kind}s").values()]


def _names(problems: Sequence[Problem], kind: str) -> list[str]:
    return sorted({component.name for component in _components(problems, kind)})


def _parameters(components: Iterable[Component]) -> dict[str, Schema]:
    """The components' parameters by name. A description says which components take one."""
    # By name, then by description: the names of the components, as an ordered set.
    owners = defaultdict[str, dict[str, dict[str, None]]](dict)
    for component in components:
        for parameter in component.parameters:
            owners[parameter.name].setdefault(parameter.description, {})[component.name] = None
    found = {}
    for name in sorted(owners):
        lines = [f"{', '.join(names)}: {text}" for text, names in owners[name].items()]
        found[name] = {"description": "\n".join(lines)}
    return found
