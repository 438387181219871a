"""The parameters of a solver's parts. Where two share a name, each is known as PART.NAME."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from boardsearch.core.components import Parameter, Params, Part
from boardsearch.core.errors import InputError, unknown


class Declared(NamedTuple):
    """A parameter, and the part that it belongs to."""

    part: Part
    parameter: Parameter

    @property
    def full_name(self) -> str:
        """PART.NAME, by which it can always be set."""
        return f"{self.part.name}.{self.parameter.name}"


def declared_params(parts: Sequence[Part]) -> dict[str, Declared]:
    """The parameters of one solver's parts, by their keys in its `params`."""
    found = [Declared(leaf, p) for part in parts for leaf in part.leaves for p in leaf.parameters]
    uses = Counter(one.parameter.name for one in found)
    keyed = {
        one.parameter.name if uses[one.parameter.name] == 1 else one.full_name: one for one in found
    }
    if len(keyed) < len(found):
        raise InputError(
            f"two parts called {parts[0].name} have a parameter of one name; rename yours"
        )
    return keyed


def settable_names(parts: Sequence[Part]) -> list[str]:
    """All that `resolve_params` knows: each bare name, then each PART.NAME."""
    declared = declared_params(parts).values()
    return [
        *dict.fromkeys(one.parameter.name for one in declared),
        *(one.full_name for one in declared),
    ]


def resolve_params(parts: Sequence[Part], given: Params) -> dict[str, object]:
    """The value of every parameter of these parts: parsed if it is given, else its default."""
    declared, seen = declared_params(parts), dict[str, str]()
    values = {key: one.parameter.default for key, one in declared.items()}
    for name, value in given.items():
        keys = [key for key, one in declared.items() if name in (one.full_name, one.parameter.name)]
        if not keys:
            raise unknown(f"{'+'.join(part.name for part in parts)} parameter", name, declared)
        if len(keys) > 1:
            raise InputError(f"{name!r} could be {' or '.join(keys)}; write the one that you mean")
        [key], parameter = keys, declared[keys[0]].parameter
        if seen.setdefault(key, name) != name:
            raise InputError(f"{seen[key]} and {name} are one parameter; give it once")
        if value is not None or parameter.default is not None:
            try:
                values[key] = parameter.parse(value)
            except InputError as error:
                raise InputError(f"{name}: {error}") from None
    return values


def changed_params(parts: Sequence[Part], params: Params) -> str:
    """The values that are not defaults, in brackets; empty if there are none."""
    changed = [
        f"{key}={format_value(value)}"
        for key, (part, parameter) in declared_params(parts).items()
        if (value := part.own(params)[parameter.name]) != parameter.default
    ]
    return f"({', '.join(changed)})" if changed else ""


def format_value(value: object) -> str:
    """A parameter's value as a user would write it."""
    if isinstance(value, bool):
        return str(value).lower()
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
