"""Hashes everything that Numba builds into a user's compiled function.

Numba freezes the globals that a function uses, and a plug-in may compute them from anything. So the
hash covers their values, and a value of a kind that is not listed here means that there is no hash.
"""

import inspect
import sys
import types
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.core.typing.templates import builtin_registry

from boardsearch.cache.fingerprint import STANDARD_LIBRARY, code_digest
from boardsearch.cache.hashing import checksum, digest

_LARGEST_FROZEN_ARRAY = 10**6  # bytes; Numba builds in the address of a larger one
_PLAIN = (type(None), bool, int, float, complex, str, bytes)
_COMPREHENSIONS = {"<listcomp>", "<setcomp>", "<dictcomp>"}


class Excerpt(types.ModuleType):
    """Those members of a user's module that some function names."""


class _UnknownError(Exception):
    """The outline cannot describe a value."""


def names_used(code: types.CodeType) -> set[str]:
    """The globals and attributes that some code names."""
    inner = (names_used(const) for const in code.co_consts if isinstance(const, types.CodeType))
    return set(code.co_names).union(*inner)


def is_known(module: str) -> bool:
    """Whether a module is part of Python, NumPy, Numba or this library."""
    package = module.partition(".")[0]
    if package in sys.stdlib_module_names:  # a user's file may have such a name too
        file = getattr(sys.modules.get(package), "__file__", None)
        return file is None or Path(file).is_relative_to(STANDARD_LIBRARY)
    return package in ("numpy", "numba", "boardsearch")


def user_overloads() -> list[Any]:
    """What other modules have taught Numba with `overload` and its kin."""
    overloads = filter(lambda one: hasattr(one, "_overload_func"), builtin_registry.functions)
    # Those that Numba generates with `exec` have no module.
    return [one.key for one in overloads if not is_known(one._overload_func.__module__ or "numba")]


def outline_digest(dispatchers: Sequence[Any], *values: object) -> str | None:
    """A hash of some functions, which include all that they call, and of further values."""

    def describe(value: Any) -> Any:
        if type(value) in _PLAIN or isinstance(value, np.dtype | numba.types.Type):
            return repr(value)
        if isinstance(value, np.ndarray | np.generic):
            if value.nbytes > _LARGEST_FROZEN_ARRAY or value.dtype.hasobject:
                raise _UnknownError
            layout = type(value), value.dtype, value.shape, value.strides, value.flags.writeable
            return repr(layout), checksum(value.tobytes())
        if isinstance(value, tuple):
            return getattr(value, "_fields", None), list(map(describe, value))
        if isinstance(value, frozenset):  # from `x in {1, 2}`
            return "set", describe(tuple(value))
        if isinstance(value, types.CodeType):
            # An inner function that is compiled on its own has a name that others may share.
            if value.co_name not in _COMPREHENSIONS:
                raise _UnknownError
            return describe_code(value)
        if isinstance(value, Excerpt):
            return describe(tuple(vars(value).items()))
        for index, dispatcher in enumerate(dispatchers):
            if value is dispatcher:
                return index
        return _public_name(value)

    def describe_code(code: types.CodeType) -> Any:
        bare = code.replace(co_consts=())
        fields = [name for name in dir(bare) if name.startswith("co_") and name != "co_lnotab"]
        facts = [getattr(bare, name) for name in fields]
        return [fact for fact in facts if not callable(fact)], describe(code.co_consts)

    def describe_function(function: Any) -> Any:
        names = names_used(function.__code__)
        scope = function.__builtins__ | function.__globals__
        cells = tuple(cell.cell_contents for cell in function.__closure__ or ())
        defaults = function.__defaults__, tuple((function.__kwdefaults__ or {}).items())
        used = tuple((name, scope[name]) for name in sorted(names & scope.keys()))
        frozen = describe((function.__module__, defaults, cells, used))
        return describe_code(function.__code__), frozen

    if user_overloads():  # no global shows whether a function uses one
        return None
    try:
        return digest([describe_function(one.py_func) for one in dispatchers], describe(values))
    except _UnknownError:
        return None


def _public_name(value: Any) -> tuple[str, ...]:
    """A known module, or a function or class of one."""
    name = getattr(value, "__name__", "")
    owner = type(getattr(value, "__self__", value))  # `random.random` is a method
    module = getattr(value, "__module__", None) or owner.__module__
    if inspect.ismodule(value):
        module = name
    elif not (name and callable(value)):
        raise _UnknownError
    if not is_known(module):
        raise _UnknownError
    return module, name, code_digest(module)
