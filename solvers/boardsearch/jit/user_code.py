"""Compiles ordinary Python functions, such as a user's, with the functions that they call."""

import inspect
import re
import types
import warnings
from collections.abc import Callable
from typing import Any

import numba
from numba.core.registry import cpu_target

from boardsearch.cache.entries import CacheError
from boardsearch.cache.fingerprint import code_digest
from boardsearch.cache.hashing import digest
from boardsearch.jit.arguments import Arguments
from boardsearch.jit.code_cache import add_version, code_key, compiled_once, describe_type
from boardsearch.jit.compiling import (
    Array,
    Kernel,
    library_jit,
    modules_of,
    while_compiling,
    without_literals,
)
from boardsearch.jit.failures import Traced, watch_file
from boardsearch.jit.indexing import use_quick_checks
from boardsearch.jit.inlining import OptimisedInCaller
from boardsearch.jit.outline import Excerpt, is_known, names_used, outline_digest, user_overloads

_INLINE = dict.fromkeys(("forceinline", "no_cpython_wrapper", "no_cfunc_wrapper"), True)
_INTEGER_ENTRY = "_integer_entry"
FAULT = -(2**63)  # exact both as an integer and as a double
Convert = Callable[[Any], Any]  # turns the value of a global into what compiled code should see


class NotCompilableError(Exception):
    """Numba cannot compile a function."""

    def __init__(self, function: Callable[..., Any], error: Exception) -> None:
        text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
        lines = [line.strip() for line in text.splitlines() if line.strip()]
        reasons = [line for line in lines if not line.startswith("Failed in ")]
        reason = " ".join(reasons[:2] if reasons and reasons[0].endswith(":") else reasons[:1])
        super().__init__(reason or type(error).__name__)
        name = re.escape(function.__code__.co_filename.rpartition("/")[2])
        found = re.search(rf'{name}(?:", line | \()(\d+)', text)
        self.function = function
        self.line = int(found[1]) if found else None


def _with_callees(function: Any, jit: Callable[[Any], Any], convert: Convert, done: Any) -> Any:
    """A compiled copy of a function, in which the functions that it calls are compiled too."""
    function = getattr(function, "py_func", function)
    if function in done:
        return done[function]
    scope = dict(function.__globals__)
    cells = tuple(types.CellType() for _ in function.__closure__ or ())
    copy = types.FunctionType(
        function.__code__, scope, function.__name__, function.__defaults__, cells
    )
    copy.__kwdefaults__ = function.__kwdefaults__
    done[function] = jit(copy)

    def adapt(value: Any, within: tuple[Any, ...] = ()) -> Any:
        plain = getattr(value, "py_func", value)
        if inspect.isfunction(plain) and not _numba_has(plain):
            return _with_callees(plain, jit, convert, done)
        if inspect.ismodule(value) and not is_known(value.__name__):  # for `helpers.f(x)`
            module = Excerpt(value.__name__)
            within = (*within, value)
            for name in sorted(used & vars(value).keys()):
                member = vars(value)[name]
                if not any(member is outer for outer in within):  # modules may import each other
                    setattr(module, name, adapt(member, within))
            return module
        return convert(value)

    used = names_used(function.__code__)
    for name in sorted(used & scope.keys()):
        scope[name] = adapt(scope[name])
    for cell, original in zip(cells, function.__closure__ or (), strict=True):
        cell.cell_contents = adapt(original.cell_contents)
    return done[function]


def _numba_has(function: Any) -> bool:
    """Whether Numba has its own version of a function."""
    built_in = ("numpy.", "numba.", "boardsearch.jit.intrinsics.", "boardsearch.jit.views.")
    if f"{function.__module__}.".startswith(built_in):
        return True
    return hasattr(function, "is_inlined") or function in user_overloads()


def _key_of(dispatchers: list[Any], *values: object) -> str | None:
    """The name in the cache of a user's functions, or None if they cannot be identified."""
    outline = outline_digest(dispatchers, *values)
    if outline is None:
        return None
    key = code_key(outline)
    # Machine code is linked by name, and two versions of a function may meet in one process.
    for index, dispatcher in enumerate(dispatchers):
        dispatcher.py_func.__qualname__ += f"_{key}_{index}"
    # Cached code may call any part of Numba, and each part registers its symbols when it loads.
    cpu_target.target_context.refresh()
    return key


def types_of(arguments: tuple[Any, ...]) -> tuple[Any, ...]:
    """What decides whether compiled code can be used again for other arguments."""
    return tuple(map(numba.typeof, arguments))


def cached_function(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Callable[..., Any]:
    """A function of the library, compiled for arguments like these and cached on disk."""
    root = _with_callees(function, lambda f: without_literals(library_jit(f)), lambda v: v, {})
    return Kernel(root.py_func, allocates=True).compiled_with(modules_of(*arguments))


def checked_function(
    function: Callable[..., Any], arguments: tuple[Any, ...], convert: Convert
) -> Callable[..., Any]:
    """A user's function, compiled with bounds checks. See also `failures.py`."""

    def jit(copy: Any) -> Any:
        watch_file(copy.__code__.co_filename)
        return without_literals(
            numba.njit(copy, boundscheck=True, no_cfunc_wrapper=True, pipeline_class=Traced)
        )

    kinds = types_of(arguments)
    given = digest([describe_type(kind) for kind in kinds])
    done: dict[Any, Any] = {}
    try:
        with warnings.catch_warnings(), while_compiling.get()():
            warnings.simplefilter("ignore", numba.core.errors.NumbaWarning)
            dispatcher = _with_callees(function, jit, convert, done)
            library = code_digest(__name__, *modules_of(*arguments))
            add_version(dispatcher, kinds, _key_of(list(done.values()), given, library))
    except CacheError:
        raise
    except Exception as error:  # Numba refuses code with many kinds of exception
        raise NotCompilableError(function, error) from None
    return dispatcher  # type: ignore[no-any-return]


class UserFunction:
    """`adapter(*functions)(message, arguments)` as a function of two pointers, for `call_address`.

    It returns the type `returns`, which is int or float; if that is None, the type that the
    function itself returns. The value is FAULT if the call raises, or if `accept` refuses the
    value. The message's length is compiled in.
    """

    def __init__(
        self,
        functions: tuple[Callable[..., Any], ...],
        adapter: Callable[..., Any],
        message: Array,
        arguments: Arguments,
        accept: Callable[[Any], bool],
        convert: Convert,
        returns: type | None,
    ) -> None:
        jit = numba.njit(boundscheck=True, pipeline_class=OptimisedInCaller, **_INLINE)
        length = len(message)
        dtype = message.dtype
        pointers = numba.types.voidptr, numba.types.voidptr

        def compile() -> Any:
            use_quick_checks()
            view = numba.typeof(message)
            as_given = numba.njit(view(view), **_INLINE)(lambda array: array)
            load = arguments.loader()
            call.compile((view, numba.typeof(arguments.values)))
            returned = call.nopython_signatures[0].return_type
            gives_integers = isinstance(returned, numba.types.Integer | numba.types.Boolean)
            is_integer = returns is int or (returns is None and gives_integers)
            kind = numba.int64 if is_integer else numba.float64

            def entry(data: Any, words: Any) -> Any:
                try:
                    value = call(as_given(numba.carray(data, length, dtype)), load(words))
                    return kind(value) if accept(value) else FAULT
                except Exception:
                    return FAULT

            # The name is all that the cache keeps of the type that the function itself returns.
            ending = _INTEGER_ENTRY if gives_integers else "_entry"
            entry.__qualname__ = call.py_func.__qualname__ + ending
            compiled = numba.njit(kind(*pointers), no_cpython_wrapper=True, no_cfunc_wrapper=True)(
                entry
            )
            return compiled.overloads[pointers]

        done: dict[Any, Any] = {}
        given = numba.typeof(message), length, arguments.layout, tuple(arguments.built_in)
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", numba.core.errors.NumbaWarning)
                call = _with_callees(adapter(*functions), jit, convert, done)
                key = _key_of(list(done.values()), *given, accept, returns, code_digest(__name__))
                result = compiled_once(key, compile) if key else compile()
        except CacheError:
            raise
        except Exception as error:
            raise NotCompilableError(functions[0], error) from None
        self.integer = result.signature.return_type == numba.int64
        self.gives_integers: bool = result.fndesc.qualname.endswith(_INTEGER_ENTRY)
        self._library = result.library
        self.address: int = self._library.get_pointer_to_function(result.fndesc.llvm_func_name)
