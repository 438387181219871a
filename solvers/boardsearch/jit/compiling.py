"""How functions get compiled: as kernels, or inlined into them. `structs.py` adds methods.

Compiled code runs without reference counting, so it cannot allocate: Python makes the arrays and
passes them in. It releases the interpreter lock, so threads can run it side by side.
"""

import types
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from contextvars import ContextVar
from functools import cache
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.compiler import Compiler
from numba.extending import overload, register_jitable
from numpy.typing import NDArray

from boardsearch.cache.fingerprint import code_digest
from boardsearch.jit.code_cache import add_version, code_key, describe_type
from boardsearch.jit.inlining import InlineOnly

Array = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])

# Numba tests every signed index for wrap-around, and makes a float of uint64 mixed with int64.
signed = cast(Callable[[Any], int], np.int64)
unsigned = cast(Callable[[Any], int], np.uint64)
# It also widens all arithmetic to 64 bits; narrowing each step back doubles the lanes of a vector.
u32 = cast(Callable[[Any], int], np.uint32)

# A running search puts its own clock's pause here, so that compiling is never timed as search.
while_compiling: ContextVar[Callable[[], AbstractContextManager[object]]] = ContextVar(
    "while_compiling", default=nullcontext
)

_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def inlined(function: Function) -> Function:
    """Let kernels call this function. It stays an ordinary function for Python."""
    register = register_jitable(forceinline=True, pipeline_class=InlineOnly, **_OPTIONS)
    function.is_inlined = True  # type: ignore[attr-defined]
    return cast(Function, register(function))


def compiled_as(substitute: Callable[..., Any]) -> Callable[[Function], Function]:
    """Have compiled code call a substitute for a function, which only Python then runs."""

    def decorate(function: Function) -> Function:
        def choose(*arguments: Any) -> Any:
            return substitute

        options = {"forceinline": True, **_OPTIONS}
        overload(function, jit_options=options, strict=False)(choose)
        function.is_inlined = True  # type: ignore[attr-defined]
        return function

    return decorate


def library_jit(function: Callable[..., Any]) -> Any:
    """Compile a function that a generic algorithm calls. It may recurse, and may allocate."""
    return numba.njit(no_cpython_wrapper=True, **_OPTIONS | {"_nrt": True})(function)


def modules_of(*values: object) -> tuple[str, ...]:
    """The modules that define the structs and Objects among some values, and those inside them."""
    return _modules_in(numba.typeof(values))


def _modules_in(kind: Any) -> tuple[str, ...]:
    found = {name for inner in getattr(kind, "types", ()) for name in _modules_in(inner)}
    if cls := getattr(kind, "instance_class", None):
        found.add(cls.__module__)
    return tuple(sorted(found))


def without_literals(dispatcher: Any) -> Any:
    """Compile `probe(position, 0)` for any integer, and not for the constant 0.

    A recursive function would otherwise call a second version of itself, by a link that is missing
    once the code comes from the cache, which crashes the process.
    """
    typed = dispatcher.get_call_template
    dispatcher.get_call_template = lambda args, named: typed(
        [numba.types.unliteral(kind) for kind in args], named
    )
    return dispatcher


class Kernel:
    """A function that is compiled on first use, and cached under a hash of all its sources.

    It may call itself, if the types of its arguments stay the same.
    """

    def __init__(
        self, function: Callable[..., Any], inline: bool = False, allocates: bool = False
    ) -> None:
        """With `inline`, only compiled code can call it. With `allocates`, it may create arrays."""
        self._function = function
        self._options = _OPTIONS | {
            "forceinline": inline,
            "no_cpython_wrapper": inline,
            "_nrt": allocates,
            "pipeline_class": InlineOnly if inline else Compiler,
        }
        self._by_type: dict[int, Callable[..., Any]] = {}
        self._dispatchers: dict[tuple[str, ...], Callable[..., Any]] = {}

    def __call__(self, *args: Any) -> Any:
        return self.compiled_with(())(*args)

    def compiled_with(self, modules: tuple[str, ...]) -> Callable[..., Any]:
        """The kernel for arguments whose methods are defined in `modules`."""
        if modules not in self._dispatchers:
            with while_compiling.get()():
                self._dispatchers[modules] = self._new_dispatcher(modules)
        return self._dispatchers[modules]

    def for_type(self, kind: Any) -> Callable[..., Any]:
        """The kernel for arguments of a Numba type."""
        if kind._code not in self._by_type:
            self._by_type[kind._code] = self.compiled_with(_modules_in(kind))
        return self._by_type[kind._code]

    def _new_dispatcher(self, modules: tuple[str, ...]) -> Callable[..., Any]:
        function = self._function
        # In this copy of the function, its own name stands for the compiled version.
        scope = dict(function.__globals__)
        copy = types.FunctionType(
            function.__code__, scope, None, function.__defaults__, function.__closure__
        )
        dispatcher = numba.njit(nogil=True, **self._options)(copy)
        if scope.get(function.__name__) is self:
            scope[function.__name__] = without_literals(dispatcher)
        sources = code_digest(function.__module__, *modules)

        def compile(kinds: tuple[Any, ...]) -> object:
            if kinds in dispatcher.overloads:
                return dispatcher.overloads[kinds].entry_point
            with while_compiling.get()():
                arguments = [describe_type(kind) for kind in kinds]
                name = function.__module__, function.__qualname__
                key = code_key(sources, name, self._options, arguments)
                return add_version(dispatcher, kinds, key)

        dispatcher.compile = compile
        return cast(Callable[..., Any], dispatcher)


kernel = Kernel


@cache
def start_compiler() -> None:
    """Do the work that Numba's first compilation in a process needs, so that forks can share it."""
    numba.njit(lambda array: array[0] + len(array))(np.zeros(1))
