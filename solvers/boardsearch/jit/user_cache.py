"""Keeps users' compiled functions in the cache folder, so that not every job compiles them."""

import pickle
import sys
from collections.abc import Callable, Sequence
from typing import Any

import numba
import numpy as np
from numba.core.compiler import CompileResult
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target

from boardsearch.cache.fingerprint import digest
from boardsearch.cache.storage import cache_part, read_entry, write_entry
from boardsearch.jit.compiling import code_settings, target_cpu
from boardsearch.jit.outline import outline_digest

_results: dict[str, Any] = {}


def compiled_once(
    dispatchers: Sequence[Any], values: tuple[Any, ...], make: Callable[[], Any]
) -> Any:
    """The CompileResult that `make` gives, which depends only on these functions and values."""
    outline = outline_digest(dispatchers, *values)
    if outline is None:
        return make()
    cpu, features = target_cpu()
    versions = sys.version, np.__version__, numba.__version__
    key = digest(outline, versions, cpu, sorted(features), code_settings())
    # Machine code is linked by name, and two versions of a function may meet in one process.
    for index, dispatcher in enumerate(dispatchers):
        dispatcher.py_func.__qualname__ += f"_{key}_{index}"
    if key not in _results:
        path = cache_part("plugins") / key
        if stored := read_entry(path):
            with global_compiler_lock:
                cpu_target.target_context.refresh()
                result = CompileResult._rebuild(cpu_target.target_context, *pickle.loads(stored))
        elif _stands_alone(result := make()):
            write_entry(path, numba.core.serialize.dumps(result._reduce()))
        else:
            return result
        _results[key] = result
    return _results[key]


def _stands_alone(result: Any) -> bool:
    """Whether code is free of this process's addresses, which link mutually recursive functions."""
    names = (variable.name for variable in result.library._final_module.global_variables)
    linked_late = any(name.startswith(".numba.unresolved$") for name in names)
    return not (linked_late or result.library.has_dynamic_globals or result.lifted)
