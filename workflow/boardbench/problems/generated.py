"""Instance sets from a generator that is a plain function. Each of its parameters is an axis."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any

from boardbench.config.fields import check_settings, parse_values
from boardbench.config.source import at
from boardbench.contract import Listing, Series, SetContents
from boardbench.store import format
from boardsearch.base.errors import InputError
from boardsearch.cache.fingerprint import code_digest
from boardsearch.core.components import Generator, Instance, Params
from boardsearch.core.problem import find_problem
from boardsearch.plugins.generators import generated, generated_world
from boardsearch.search.defining.world import PathInstance

_TYPES = {bool: "bool", int: "int64", float: "float64", str: "string"}


def generated_set(
    generator: Generator,
    solved: Sequence[Instance],
    given: Mapping[str, Any],
    count: int,
    seed: int,
    worlds: int = 1,
) -> SetContents:
    """A set with `count` instances for each size and each combination of the parameters' values.

    `solved` has one solved instance for each size. A generator that draws worlds draws `worlds` of
    them for each such combination, with `count` instances in each.
    """
    axes = {}
    columns = {}
    notes = []
    for parameter in generator.parameters:
        with at(parameter.name):
            values = parse_values(parameter, given.get(parameter.name, parameter.default))
            axes[parameter.name] = sorted(set(values))
        column = _column(generator, parameter.name, parameter.default)
        columns[parameter.name] = column
        if column != parameter.name:
            notes.append(
                f"boardbench has a column called {parameter.name}, so its generator's parameter is "
                f"shown as {column}"
            )
    check_settings(solved, range(worlds), *axes.values())
    parts = []
    module_digest = code_digest(*generator.modules, generated.__module__)
    plugin_digests = _digests(generator, solved[0])
    code = (module_digest, plugin_digests)
    for example, values, index in product(solved, product(*axes.values()), range(worlds)):
        params = dict(zip(axes, values, strict=True))
        if generator.make_world:
            example = _in_new_world(generator, example, seed, params, index)
        own = {columns[name]: value for name, value in params.items()}
        recorded = {"generator": generator.name, "seed": seed, **own}
        make = partial(_generate, generator.name, plugin_digests, example, seed, params)
        types = {column: _TYPES[type(value)] for column, value in own.items()}
        recipe = code, example.setting, recorded
        parts.append(Series(example, count, make, recipe, recorded, types, any(plugin_digests)))
    return SetContents(parts, notes)


def with_fields(contents: SetContents, **fields: object) -> SetContents:
    """A generated set whose instances all have these fields, whatever the generator gave them."""
    assert not isinstance(contents.parts, Listing)
    parts = []
    for series in contents.parts:
        example: Any = series.example
        make = partial(_generate_with, series.make, fields)
        recipe = series.recipe, fields
        parts.append(replace(series, example=replace(example, **fields), make=make, recipe=recipe))
    return replace(contents, parts=parts)


def _generate_with(
    make: Callable[[int], Iterable[Any]], fields: Mapping[str, object], first: int
) -> Iterator[Instance]:
    return (replace(instance, **fields) for instance in make(first))


def _in_new_world(
    generator: Generator, solved: Instance, seed: int, params: Params, index: int
) -> Instance:
    """The solved instance in a generated world, whose name ends in a hash of its contents."""
    drawn = generated_world(generator, solved, seed, params, index)
    assert isinstance(drawn, PathInstance)
    name = f"{drawn.world.name or generator.name} {drawn.world.key[:6]}"
    return replace(drawn, world=drawn.world.named(name))


def _column(generator: Generator, name: str, default: object) -> str:
    """The column for a parameter: its name, or GENERATOR.NAME if that name means something else."""
    shared = name == "steps" and type(default) is int  # the built-in walks have that column
    return f"{generator.name}.{name}" if name in format.taken_columns() and not shared else name


def _digests(generator: Generator, solved: Instance) -> tuple[str | None, ...]:
    """The hashes of the plug-ins that declare the generator and the problem."""
    return generator.plugin_digest, find_problem(solved.problem).plugin_digest


def _generate(
    name: str, digests: object, solved: Instance, seed: int, params: Params, first: int
) -> Iterator[Instance]:
    generator = find_problem(solved.problem).generators.get(name)
    if generator is None or _digests(generator, solved) != digests:
        raise InputError(f"the code of {name} changed while the workflow ran; start it again")
    return generated(generator, solved, seed, params, first)
