"""Keeps compiled functions, ours and users' alike, as entries of the cache.

Numba's own cache will not do. It misses edits to callees in other files and changes to its own
settings, it runs damaged code, and two processes can spoil its index.
"""

import gc
import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import numba
import numpy as np
from llvmlite.binding import get_host_cpu_name
from numba.core.compiler import CompileResult
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys

from boardsearch.cache.entries import CacheEntry
from boardsearch.cache.hashing import digest

_SETTINGS = "OPT", "BOUNDSCHECK", "LOOP_VECTORIZE", "SLP_VECTORIZE", "DEBUGINFO_DEFAULT"

_loaded: dict[str, CompileResult] = {}


def code_key(*parts: object) -> str:
    """The name of compiled code: a hash of these parts, the compiler, its settings and the CPU."""
    cpu, features = target_cpu()
    versions = sys.version, np.__version__, numba.__version__
    settings = [getattr(numba.config, name) for name in _SETTINGS]
    return digest(parts, versions, settings, cpu, numba.config.CPU_NAME, sorted(features))


def describe_type(kind: Any) -> object:
    """A Numba type and those inside it, as a part of a key. It is the same in every process."""
    return str(kind), [describe_type(inner) for inner in getattr(kind, "types", ())]


def compiled_once(key: str, compile: Callable[[], CompileResult]) -> CompileResult:
    """The code of this `code_key`. `compile` is called only if the cache lacks it."""
    with global_compiler_lock:
        entry = CacheEntry("compiled", key)
        result = _loaded.get(key) or _load(entry)
        if result is None:
            with entry.making():
                result = _load(entry)
                if result is None:
                    with _without_collecting():
                        result = compile()
                    if not _stands_alone(result):
                        return result
                    entry.write(numba.core.serialize.dumps(result._reduce()))
        _loaded[key] = result
        return result


def add_version(dispatcher: Any, kinds: tuple[Any, ...], key: str | None) -> Any:
    """Give a dispatcher its code for these argument types, through the cache if there is a key."""

    def compile() -> CompileResult:
        type(dispatcher).compile(dispatcher, kinds)
        return dispatcher.overloads[kinds]

    with global_compiler_lock:
        result = compiled_once(key, compile) if key else compile()
        if kinds not in dispatcher.overloads:
            context = dispatcher.targetctx
            context.insert_user_function(result.entry_point, result.fndesc, [result.library])
            dispatcher.add_overload(result)
    return result.entry_point


@contextmanager
def _without_collecting() -> Iterator[None]:
    """Numba makes millions of objects, which the garbage collector would walk many times."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _load(entry: CacheEntry) -> CompileResult | None:
    stored = entry.read()
    if stored is None:
        return None
    # Numba would first import all of its compiler, which doubles the time that a process takes to
    # start. Our own code needs only the runtime.
    rtsys.initialize(cpu_target.target_context)
    return CompileResult._rebuild(cpu_target.target_context, *pickle.loads(stored))


def _stands_alone(result: CompileResult) -> bool:
    """Whether another process can load this code.

    It cannot if the code contains addresses from this process, as mutually recursive functions do.
    """
    names = (variable.name for variable in result.library._final_module.global_variables)
    linked_late = any(name.startswith(".numba.unresolved$") for name in names)
    return not (linked_late or result.library.has_dynamic_globals or result.lifted)


@cache
def target_cpu() -> tuple[str, frozenset[str]]:
    """The name of this CPU, and the features that Numba compiles for, such as `avx2`."""
    features = numba.config.CPU_FEATURES
    if features is None:
        features = numba.core.codegen.get_host_cpu_features()
    enabled = frozenset(word[1:] for word in features.split(",") if word.startswith("+"))
    return get_host_cpu_name(), enabled
