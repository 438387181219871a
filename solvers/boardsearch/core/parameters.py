"""The parameters of a solver's parts. Where two share a name, each is known as PART.NAME."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from boardsearch.base.errors import InputError, unknown
from boardsearch.core.components import Component, Parameter, Params


class Declared(NamedTuple):
    """A parameter, and the part that it belongs to."""

    component: Component
    parameter: Parameter

    @property
    def full_name(self) -> str:
        """PART.NAME, by which it can always be set."""
        return f"{self.component.name}.{self.parameter.name}"


def declared_params(components: Sequence[Component]) -> dict[str, Declared]:
    """The parameters of one solver's parts, by their keys in its `params`."""
    found = [
        Declared(leaf, p)
        for component in components
        for leaf in component.leaves
        for p in leaf.parameters
    ]
    keyed = {
        one.parameter.name if meant_by(one.parameter.name, found) == [one] else one.full_name: one
        for one in found
    }
    if len(keyed) < len(found):
        raise InputError(
            f"two parts called {components[0].name} have a parameter of one name; rename yours"
        )
    return keyed


def meant_by(name: str, declared: Iterable[Declared]) -> list[Declared]:
    """The parameters that a bare name, or PART.NAME, stands for."""
    return [one for one in declared if name in (one.full_name, one.parameter.name)]


def settable_names(components: Sequence[Component]) -> list[str]:
    """All that `resolve_params` knows: each bare name, then each PART.NAME."""
    declared = declared_params(components).values()
    return [
        *dict.fromkeys(one.parameter.name for one in declared),
        *(one.full_name for one in declared),
    ]


def resolve_params(components: Sequence[Component], given: Params) -> dict[str, object]:
    """The value of every parameter of these parts: parsed if it is given, else its default."""
    declared = declared_params(components)
    seen = dict[str, str]()
    values = {key: one.parameter.default for key, one in declared.items()}
    for name, value in given.items():
        meant = meant_by(name, declared.values())
        keys = [key for key, one in declared.items() if one in meant]
        if not keys:
            raise unknown(
                f"{'+'.join(component.name for component in components)} parameter", name, declared
            )
        if len(keys) > 1:
            raise InputError(f"{name!r} could be {' or '.join(keys)}; write the one that you mean")
        [key] = keys
        parameter = declared[keys[0]].parameter
        if seen.setdefault(key, name) != name:
            raise InputError(f"{seen[key]} and {name} are one parameter; give it once")
        if value is not None or parameter.default is not None:
            try:
                values[key] = parameter.parse(value)
            except InputError as error:
                raise InputError(f"{name}: {error}") from None
    return values


def changed_params(components: Sequence[Component], params: Params) -> str:
    """The values that are not defaults, in brackets; empty if there are none."""
    changed = [
        f"{key}={format_value(value)}"
        for key, (component, parameter) in declared_params(components).items()
        if (value := component.own(params)[parameter.name]) != parameter.default
    ]
    return f"({', '.join(changed)})" if changed else ""


def format_value(value: object) -> str:
    """A parameter's value as a user would write it."""
    if isinstance(value, bool):
        return str(value).lower()
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
