"""Lets an instance show itself in a notebook."""

import importlib
import reprlib
from dataclasses import fields
from types import ModuleType
from typing import Any

_SHORT = reprlib.Repr()
_SHORT.maxtuple = 25
_SHORT.maxlist = 25
_SHORT.maxstring = 200
_SHORT.maxother = 100


def short_repr(name: str, values: dict[str, object]) -> str:
    """Such as `Name(key=value)`, with long sequences cut."""
    listed = ", ".join(f"{key}={_SHORT.repr(value)}" for key, value in values.items())
    return f"{name}({listed})"


def notebook_of(instance: object) -> ModuleType:
    """The module `notebook` beside an instance's class. It has `figures(instance, solution)`.

    That module is imported by its name. An import statement would make it a part of every solver's
    code, and an edit to a drawing would then outdate the stored runs.
    """
    package = type(instance).__module__.rpartition(".")[0]
    return importlib.import_module(f"{package}.notebook")


class Displayed:
    """The base of an instance's dataclass, which must be declared with `repr=False`."""

    __slots__ = ()

    def __repr__(self: Any) -> str:
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return short_repr(type(self).__name__, values)

    def _repr_html_(self) -> str:
        return str(notebook_of(self).figures(self, None))
