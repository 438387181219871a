"""The parameters of a solver's parts. Where two share a name, each is known as PART.NAME."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from boardsearch.base.errors import InputError, unknown
from boardsearch.core.components import Component, Parameter, Params


class Declared(NamedTuple):
    """A parameter, and the component (the algorithm or a heuristic) that declares it."""

    component: Component
    parameter: Parameter

    @property
    def full_name(self) -> str:
        """PART.NAME, which sets the parameter even if another part has one of the same name."""
        return f"{self.component.name}.{self.parameter.name}"


def declared_params(components: Sequence[Component]) -> dict[str, Declared]:
    """The parameters of one solver's parts, by their keys in `Solver.params`.

    The key is the parameter's bare name if no other parameter has that name, and else PART.NAME.
    """
    found: list[Declared] = []
    for component in components:
        for leaf in component.leaves:
            found += [Declared(leaf, parameter) for parameter in leaf.parameters]
    keyed = {}
    for one in found:
        is_unique = meant_by(one.parameter.name, found) == [one]
        key = one.parameter.name if is_unique else one.full_name
        keyed[key] = one
    if len(keyed) < len(found):
        raise InputError(
            f"two parts called {components[0].name} have a parameter of one name; rename yours"
        )
    return keyed


def meant_by(name: str, declared: Iterable[Declared]) -> list[Declared]:
    """The parameters that a bare name, or PART.NAME, may refer to."""
    return [one for one in declared if name in (one.full_name, one.parameter.name)]


def settable_names(components: Sequence[Component]) -> list[str]:
    """The names that `resolve_params` recognises: each bare name, then each PART.NAME."""
    declared = declared_params(components).values()
    return [
        *dict.fromkeys(one.parameter.name for one in declared),
        *(one.full_name for one in declared),
    ]


def parse_param(parameter: Parameter, value: object) -> object:
    """A parameter's value. None may be given where it is the default."""
    if value is None and parameter.default is None:
        return None
    return parameter.parse(value)


def resolve_params(components: Sequence[Component], given: Params) -> dict[str, object]:
    """The value of every parameter of these parts: parsed if it is given, else its default."""
    declared = declared_params(components)
    given_as: dict[str, str] = {}  # by key: the name under which the user gave the parameter
    values = {key: one.parameter.default for key, one in declared.items()}
    for name, value in given.items():
        key = _key_of(name, declared, components)
        if key in given_as:
            raise InputError(f"{given_as[key]} and {name} are one parameter; give it once")
        given_as[key] = name
        try:
            values[key] = parse_param(declared[key].parameter, value)
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
    return values


def _key_of(name: str, declared: dict[str, Declared], components: Sequence[Component]) -> str:
    """The key of the one parameter that a user's name refers to, or an InputError."""
    meant = meant_by(name, declared.values())
    keys = [key for key, one in declared.items() if one in meant]
    if not keys:
        solver_name = "+".join(component.name for component in components)
        raise unknown(f"{solver_name} parameter", name, declared)
    if len(keys) > 1:
        raise InputError(f"{name!r} could be {' or '.join(keys)}; write the one that you mean")
    return keys[0]


def changed_params(components: Sequence[Component], params: Params) -> str:
    """The values that are not defaults, in brackets; empty if there are none."""
    changed = []
    for key, (component, parameter) in declared_params(components).items():
        value = component.own(params)[parameter.name]
        if value != parameter.default:
            changed.append(f"{key}={format_value(value)}")
    return f"({', '.join(changed)})" if changed else ""


def format_value(value: object) -> str:
    """A parameter's value as a user would write it."""
    if isinstance(value, bool):
        return str(value).lower()
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
