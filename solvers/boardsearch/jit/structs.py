"""Named tuples with methods that kernels can call."""

import inspect
from typing import Any, TypeVar

from numba import types
from numba.core.typing.templates import AttributeTemplate
from numba.extending import infer_getattr

from boardsearch.jit.methods import Compiled

Struct = TypeVar("Struct", bound=type)

_methods: dict[tuple[type, str], Compiled] = {}


def struct(cls: Struct) -> Struct:
    """Let kernels call the methods of this NamedTuple.

    The method is chosen by the class while compiling, so one kernel serves every heuristic and
    each gets its own, fully inlined, machine code. Class names must be unique: Numba tells
    named tuples apart by name.
    """
    for name, member in vars(cls).items():
        if inspect.isfunction(member) and not name.startswith("_"):
            _methods[cls, name] = _StructMethod(member)
    return cls


class _StructMethod(Compiled):
    widens = False  # vector code relies on its 32-bit numbers


@infer_getattr
class _Methods(AttributeTemplate):  # type: ignore[misc]
    key = types.BaseNamedTuple

    def generic_resolve(self, kind: Any, name: str) -> Any:
        method = _methods.get((kind.instance_class, name))
        return method and method.bound_to(kind)
