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

from boardsearch.cache.fingerprint import (
    code_digest,
    digest,
    meaning_digest,
    with_helpers,
)
from boardsearch.cache.storage import bytes_digest

_LARGEST_FROZEN_ARRAY = 10**6  # bytes; Numba builds in the address of a larger one
_PLAIN = (type(None), bool, int, float, complex, str, bytes)
_KNOWN_BY_VERSION = sys.stdlib_module_names | {"numpy", "numba"}
_COMPREHENSIONS = {"<listcomp>", "<setcomp>", "<dictcomp>"}


class Excerpt(types.ModuleType):
    """Those members of a user's module that some function names."""


class _UnknownError(Exception):
    """The outline cannot describe a value."""


def names_used(code: types.CodeType) -> set[str]:
    """The globals and attributes that some code names."""
    inner = (names_used(const) for const in code.co_consts if isinstance(const, types.CodeType))
    return set(code.co_names).union(*inner)


def outline_digest(dispatchers: Sequence[Any], *values: object) -> str | None:
    """A hash of some functions, which include all that they call, and of further values."""

    def describe(value: Any) -> Any:
        if type(value) in _PLAIN or isinstance(value, np.dtype | numba.types.Type):
            return repr(value)
        if isinstance(value, np.ndarray | np.generic):
            if value.nbytes > _LARGEST_FROZEN_ARRAY or value.dtype.hasobject:
                raise _UnknownError
            layout = type(value), value.dtype, value.shape, value.strides, value.flags.writeable
            return repr(layout), bytes_digest(value.tobytes())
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
        names, scope = names_used(function.__code__), function.__builtins__ | function.__globals__
        cells = tuple(cell.cell_contents for cell in function.__closure__ or ())
        defaults = function.__defaults__, tuple((function.__kwdefaults__ or {}).items())
        used = tuple((name, scope[name]) for name in sorted(names & scope.keys()))
        frozen = describe((function.__module__, defaults, cells, used))
        return describe_code(function.__code__), frozen

    functions = [dispatcher.py_func for dispatcher in dispatchers]
    # A user's files may also teach Numba something, with `overload`, that no global shows.
    files = filter(Path.is_file, {Path(function.__code__.co_filename) for function in functions})
    sources = sorted({meaning_digest(one) for file in files for one in with_helpers(file)})
    try:
        return digest(list(map(describe_function, functions)), describe(values), sources)
    except _UnknownError:
        return None


def _public_name(value: Any) -> tuple[str, ...]:
    """A module, function or class of Python, NumPy, Numba or this library."""
    name = getattr(value, "__name__", "")
    owner = type(getattr(value, "__self__", value))  # `random.random` is a method
    module = getattr(value, "__module__", None) or owner.__module__
    if inspect.ismodule(value):
        module = name
    elif not (name and callable(value)):
        raise _UnknownError
    if module.partition(".")[0] not in _KNOWN_BY_VERSION and not module.startswith("boardsearch."):
        raise _UnknownError
    return module, name, code_digest(module)
