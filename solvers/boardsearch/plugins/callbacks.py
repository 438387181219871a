"""Makes a user's function callable from the kernels, through a C function pointer.

The kernels see only an address, so they stay cached while the plug-in is compiled afresh in each
process and can never be stale. Compiled or not, a call cannot raise: a fault is noted with its
arguments, and reported after the slice by running the same call again in plain Python.
"""

import ctypes
import inspect
import numbers
import re
import types
import warnings
from collections.abc import Callable
from typing import Any, NamedTuple

import numba
import numpy as np

from boardsearch.core.components import PreparedHeuristic
from boardsearch.core.errors import PluginError
from boardsearch.jit.compiling import Array, inlined, struct
from boardsearch.jit.intrinsics import call_address
from boardsearch.plugins.faults import blame, file_of, place_of

LARGEST_VALUE = 100_000_000
_FAULT = -1
_POINTER_TYPE = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p)

# Makes the plug-in's call out of the function, the message array and the constant arguments.
Adapter = Callable[[Any, Array, tuple[Any, ...]], Any]


class PlainPythonWarning(UserWarning):
    """A plug-in could not be compiled, and runs as plain Python."""


@struct
class Callback(NamedTuple):
    """A kernel fills in `message`, then calls `ask`."""

    address: int
    message: Array
    faulty_message: Array
    failed: Array

    def ask(self) -> int:
        """The plug-in's value for the message; 0 from its first fault on."""
        if self.failed[0]:
            return 0
        value = call_address(self.address, self.message)
        if value != _FAULT:
            return value
        self.failed[0] = True
        for index in range(len(self.message)):
            self.faulty_message[index] = self.message[index]
        return 0


def prepare_callback(
    function: Callable[..., Any],
    adapter: Adapter,
    message: Array,
    constants: tuple[Any, ...],
    wrap: Callable[[Callback], Any],
    situation: Callable[[Array], str],
) -> PreparedHeuristic:
    """Compile a plug-in, or else wrap it as it is. `situation` puts a message into words."""
    raised: list[BaseException] = []
    # NumPy would turn a division by zero or an overflow into a wrong number and a warning.
    strictly = np.errstate(divide="raise", over="raise", invalid="raise")(adapter)

    def in_python(arguments: Array) -> int:
        doing = f"{function.__name__}, {situation(arguments)},"
        try:
            value = strictly(function, _read_only(arguments), constants)
        except (Exception, SystemExit) as error:
            raise blame(error, file_of(function), doing) from None
        if not (isinstance(value, numbers.Real | np.bool_) and _acceptable(value)):
            shown = value.item() if isinstance(value, np.generic) else value
            raise PluginError(
                f"{place_of(function)}: {doing} returned {shown!r}; "
                f"it must return a whole number from 0 to {LARGEST_VALUE:,}"
            )
        return int(value)  # type: ignore[arg-type]

    def guarded(_: int) -> int:
        try:
            value = strictly(function, view, constants)
            if type(value) is int and 0 <= value <= LARGEST_VALUE:
                return value
            return int(value) if _acceptable(value) else _FAULT
        except BaseException as error:
            raised.append(error)
            return _FAULT

    view = _read_only(message)
    try:
        pointer, compiled = _compile(function, adapter, message, constants).ctypes, True
    except Exception as error:  # Numba refuses code with many kinds of exception
        _warn(function, error)
        pointer, compiled = _POINTER_TYPE(guarded), False
    address = ctypes.cast(pointer, ctypes.c_void_p).value or 0
    callback = Callback(address, message, np.zeros_like(message), np.zeros(1, np.bool_))

    def check(keep_alive: object = pointer) -> None:
        if not callback.failed[0]:
            return
        callback.failed[0] = False
        cause = raised.pop() if raised else None
        if isinstance(cause, KeyboardInterrupt | MemoryError):
            raise cause
        value = in_python(callback.faulty_message)
        raise PluginError(
            f"{place_of(function)}: {function.__name__} failed {situation(callback.faulty_message)}"
            f", yet gives {value} when run again in plain Python; look for state kept between "
            "calls, a variable used before it is set, or an integer that overflows"
        )

    return PreparedHeuristic(wrap(callback), compiled, (check,))


@inlined
def _acceptable(value: Any) -> bool:
    return bool(value >= 0 and value <= LARGEST_VALUE and value == int(value))


def _read_only(array: Array) -> Array:
    view = array.view()
    view.flags.writeable = False
    return view


def as_argument(value: Any) -> Any:
    """A table as a plug-in gets it: read-only, and signed so that differences cannot wrap."""
    if isinstance(value, tuple):
        members = map(as_argument, value)
        return type(value)(*members) if hasattr(value, "_fields") else tuple(members)
    if not isinstance(value, np.ndarray):
        return value
    if value.dtype.kind == "u":
        value = value.astype(f"i{min(8, 2 * value.itemsize)}")
    return _read_only(np.ascontiguousarray(value))


def _compile(
    function: Callable[..., Any], adapter: Adapter, message: Array, constants: tuple[Any, ...]
) -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", numba.core.errors.NumbaWarning)
        jitted, call = _jit_with_callees(function, {}), numba.njit(forceinline=True)(adapter)
        length, dtype = len(message), message.dtype
        freeze = _freezer(numba.typeof(_read_only(message)))

        # The length and the constants are compiled in, which turns divisions into multiplications.
        def entry(data: Any) -> int:
            try:
                value = call(jitted, freeze(numba.carray(data, length, dtype)), constants)
                return int(value) if _acceptable(value) else _FAULT
            except Exception:
                return _FAULT

        return _keep(numba.cfunc(numba.int64(numba.types.voidptr))(entry))


def _keep(compiled: Any) -> Any:
    compiled.ctypes.owner = compiled
    return compiled


def _freezer(read_only_type: Any) -> Any:
    """A compiled function that returns its array as read-only."""
    return numba.njit(read_only_type(read_only_type), forceinline=True)(lambda array: array)


def _jit_with_callees(function: Any, done: dict[Any, Any]) -> Any:
    """Compile a function with bounds checks, and likewise the user's functions that it calls."""
    function = getattr(function, "py_func", function)
    if function in done:
        return done[function]
    scope = dict(function.__globals__)
    cells = tuple(types.CellType() for _ in function.__closure__ or ())
    copy = types.FunctionType(
        function.__code__, scope, function.__name__, function.__defaults__, cells
    )
    copy.__kwdefaults__ = function.__kwdefaults__
    done[function] = numba.njit(boundscheck=True, forceinline=True)(copy)

    def adapt(value: Any) -> Any:
        plain = getattr(value, "py_func", value)
        if inspect.isfunction(plain) and not plain.__module__.startswith(("numpy", "numba")):
            return _jit_with_callees(plain, done)
        return as_argument(value)

    for name in _names_used(function.__code__) & scope.keys():
        scope[name] = adapt(scope[name])
    for cell, original in zip(cells, function.__closure__ or (), strict=True):
        cell.cell_contents = adapt(original.cell_contents)
    return done[function]


def _names_used(code: types.CodeType) -> set[str]:
    inner = (_names_used(const) for const in code.co_consts if isinstance(const, types.CodeType))
    return set(code.co_names).union(*inner)


def _warn(function: Callable[..., Any], error: Exception) -> None:
    text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    reasons = [line for line in lines if not line.startswith("Failed in ")]
    reason = " ".join(reasons[:2] if reasons and reasons[0].endswith(":") else reasons[:1])
    name = re.escape(function.__code__.co_filename.rpartition("/")[2])
    line = re.search(rf'{name}(?:", line | \()(\d+)', text)
    place = f"{function.__code__.co_filename}, line {line[1]}" if line else place_of(function)
    warnings.warn(
        f"{place}: Numba cannot compile {function.__name__} ({reason or type(error).__name__}). "
        "It runs as plain Python, far slower, and its results have compiled = false",
        PlainPythonWarning,
        stacklevel=1,
    )
