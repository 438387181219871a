"""The three ways in which code gets compiled: kernels, inlined functions, structs with methods.

Compiled code runs without reference counting, so it cannot allocate: Python makes the arrays and
passes them in. It releases the interpreter lock, so threads can run it side by side.
"""

import inspect
import pickle
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from contextvars import ContextVar
from functools import cache, partial
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.runtime import rtsys
from numba.extending import overload_method, register_jitable
from numpy.typing import NDArray

from boardsearch.cache.fingerprint import code_digest
from boardsearch.cache.storage import cache_folder, locked

Array = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])
Struct = TypeVar("Struct", bound=type)

# Numba tests every signed index for wrap-around, and makes a float of uint64 mixed with int64.
signed = cast(Callable[[Any], int], np.int64)
unsigned = cast(Callable[[Any], int], np.uint64)
# It also widens all arithmetic to 64 bits; narrowing each step back doubles the lanes of a vector.
u32 = cast(Callable[[Any], int], np.uint32)

# A running search puts its own clock's pause here, so that compiling is never timed as search.
while_compiling: ContextVar[Callable[[], AbstractContextManager[object]]] = ContextVar(
    "while_compiling", default=nullcontext
)

_OPTIONS = {"_nrt": False, "error_model": "numpy"}


def inlined(function: Function) -> Function:
    """Let kernels call this function. It stays an ordinary function for Python."""
    return cast(Function, register_jitable(forceinline=True, **_OPTIONS)(function))


def struct(cls: Struct) -> Struct:
    """Let kernels call the methods of this NamedTuple.

    The method is chosen by the class while compiling, so one kernel serves every heuristic and
    each gets its own, fully inlined, machine code. Class names must be unique: Numba tells
    named tuples apart by name. Nor may a method share its name with any named tuple's field.
    """
    for name, member in vars(cls).items():
        if inspect.isfunction(member) and not name.startswith("_"):
            inlined(member)
            _teach_method(name)
    return cls


def struct_modules(value: object) -> tuple[str, ...]:
    """The modules that define a struct and the structs inside it."""
    if not (isinstance(value, tuple) and hasattr(value, "_fields")):
        return ()
    return (type(value).__module__, *(name for field in value for name in struct_modules(field)))


@cache
def _teach_method(name: str) -> None:
    def choose(self, *args):  # type: ignore[no-untyped-def]  # Numba compares the two signatures
        method = getattr(self.instance_class, name)
        return lambda self, *args: method(self, *args)

    options = _OPTIONS | {"forceinline": True}
    overload_method(numba.types.BaseNamedTuple, name, jit_options=options)(choose)


class Kernel:
    """A function that is compiled on first use and cached on disk.

    Numba's own cache misses edits to callees in other files, so the cache folder is named by a
    hash of all the sources involved.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._dispatchers: dict[tuple[str, ...], Callable[..., Any]] = {}

    def __call__(self, *args: Any) -> Any:
        return self.compiled_with(())(*args)

    def compiled_with(self, modules: tuple[str, ...]) -> Callable[..., Any]:
        """The kernel for arguments whose methods are defined in `modules`."""
        if modules not in self._dispatchers:
            with while_compiling.get()():
                self._dispatchers[modules] = self._new_dispatcher(modules)
        return self._dispatchers[modules]

    def _new_dispatcher(self, modules: tuple[str, ...]) -> Callable[..., Any]:
        folder = cache_folder() / "compiled" / code_digest(self._function.__module__, *modules)
        folder.mkdir(parents=True, exist_ok=True)
        usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            dispatcher = numba.njit(cache=True, nogil=True, **_OPTIONS)(self._function)
        finally:
            numba.config.CACHE_DIR = usual
        # To load cached code, Numba would first import all of its compiler, which doubles the time
        # that a process takes to start. The code needs only the runtime.
        context = dispatcher.targetctx
        dispatcher.targetctx = context.subtarget(refresh=partial(rtsys.initialize, context))
        compile_or_load = dispatcher.compile

        def compile_alone(signature: object) -> object:
            # Unlocked, two processes can file different code under one number in Numba's index.
            with while_compiling.get()(), locked(folder / "lock"):
                try:
                    return compile_or_load(signature)
                except (pickle.UnpicklingError, EOFError):
                    for damaged in folder.rglob("*.nb[ic]"):
                        damaged.unlink()
                    return compile_or_load(signature)

        dispatcher.compile = compile_alone
        return cast(Callable[..., Any], dispatcher)


kernel = Kernel
