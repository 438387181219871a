"""Makes a user's function callable from the kernels, through a function pointer.

The kernels see only an address, so an edit to the plug-in does not compile them again. A compiled
call that fails is made again in plain Python, which raises an error with the user's line.
"""

import numbers
import traceback
import warnings
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from boardsearch.base.errors import PluginError, blame, file_of, place_of
from boardsearch.jit.arguments import Arguments
from boardsearch.jit.compiling import Array, inlined
from boardsearch.jit.intrinsics import call_address
from boardsearch.jit.objects import Fixed, Object, in_python
from boardsearch.jit.user_code import FAULT, NotCompilableError, UserFunction
from boardsearch.jit.views import read_only

LARGEST_VALUE = 100_000_000


class PlainPythonWarning(UserWarning):
    """A plug-in could not be compiled, and runs as plain Python."""


class Accepted(NamedTuple):
    """What a user's function may return."""

    accept: Callable[[Any], bool]
    words: str  # describes the accepted values in an error message
    returns: type | None = None  # what the kernel gets: int or float; None for the function's own


@inlined
def _in_range(value: Any) -> bool:
    return bool(value >= 0 and value <= LARGEST_VALUE)


@inlined
def _integer_in_range(value: Any) -> bool:
    return _in_range(value) and bool(value == int(value))


@inlined
def _not_nan(value: Any) -> bool:
    return bool(value == value)  # only NaN differs from itself


ESTIMATES = Accepted(_in_range, f"a number from 0 to {LARGEST_VALUE:,}")
RANKS = Accepted(_integer_in_range, f"a whole number from 0 to {LARGEST_VALUE:,}", returns=int)
NUMBERS = Accepted(_not_nan, "a number")


@dataclass(frozen=True)
class Call:
    """How to call a user's function with a message, an array that a kernel fills in."""

    functions: tuple[
        Callable[..., Any], ...
    ]  # the user's functions; a bad value is blamed on the first
    # `adapter(*functions)` combines them into one function, `f(message, constants)`.
    adapter: Callable[..., Callable[[Array, tuple[Any, ...]], Any]]
    constants: tuple[Any, ...]
    values: Accepted
    situation: Callable[[Array], str]  # puts a message into words: "on the board 1 2 3 0"
    specialised: bool = True  # see `Arguments`


# Functions that are compiled already, by the user's functions and the layout of their constants.
# The value is None if they run as plain Python.
Compiled = dict[Hashable, UserFunction | None]


class Callback(Object):
    """A user's function as a kernel calls it: the kernel fills in `message`, then calls `ask`."""

    entry: Fixed[int]  # the address of the compiled function; 0 for plain Python
    message: Fixed[Array]
    words: Fixed[Array]  # the constants, as the compiled function reads them
    zero: Fixed[Any]  # 0 or 0.0, which gives `ask` its return type
    answer: float  # where `ask_python` leaves its value, since it cannot return one to a kernel

    def __init__(
        self, call: Call, message: Array, compile: bool = True, earlier: Compiled | None = None
    ) -> None:
        """Callbacks that are given the same `earlier` share their machine code where they can."""
        self.call = call
        self.view = read_only(message)
        # NumPy would turn a division by zero or an overflow into a wrong number and a warning.
        strictly = np.errstate(divide="raise", over="raise", invalid="raise")
        self.python_function = strictly(call.adapter(*call.functions))
        self.arguments = Arguments(call.constants if compile else (), call.specialised)
        self.function = None
        if compile:
            earlier = {} if earlier is None else earlier
            self.function = _compiled(call, self.view, self.arguments, earlier)
        self.compiled = self.function is not None
        self.integer = self.function.integer if self.function else call.values.returns is int
        # Whether the user's function is known to return integers, whatever type the kernel gets.
        self.gives_integers = bool(self.function and self.function.gives_integers)
        super().__init__(
            entry=self.function.address if self.function else 0,
            message=message,
            words=self.arguments.words,
            zero=0 if self.integer else 0.0,
            answer=0.0,
        )

    def ask(self) -> Any:
        """The function's value for the message."""
        entry = self.entry
        value = call_address(entry, self.message, self.words, self.zero) if entry else FAULT
        if value == FAULT:
            self.ask_python()
            value = type(self.zero)(self.answer)
        return value

    @in_python
    def ask_python(self) -> None:
        """Call the function as plain Python: it is not compiled, or its compiled call failed."""
        call = self.call
        function = call.functions[0]
        try:
            value = self.python_function(self.view, call.constants)
        except (MemoryError, PluginError):
            raise
        except (Exception, SystemExit) as error:
            function = _raiser_among(call.functions, error)
            doing = f"{function.__name__}, {call.situation(self.message)},"
            raise blame(error, file_of(function), doing) from None
        if not (isinstance(value, numbers.Real | np.bool_) and call.values.accept(value)):
            raise bad_value(function, value, call.situation(self.message), call.values)
        if self.compiled:
            raise PluginError(
                f"{place_of(function)}: {function.__name__} failed {call.situation(self.message)}, "
                f"yet gives {value} when run again in plain Python; look for state kept between "
                "calls, a variable used before it is set, or an integer that overflows"
            )
        self.answer = float(value)


def _raiser_among(
    functions: Sequence[Callable[..., Any]], error: BaseException
) -> Callable[..., Any]:
    """The function that was running when an error was raised; or else the first."""
    running = [frame.f_code for frame, _ in traceback.walk_tb(error.__traceback__)]
    return next((one for one in functions if getattr(one, "__code__", 0) in running), functions[0])


def _compiled(
    call: Call, message: Array, arguments: Arguments, earlier: Compiled
) -> UserFunction | None:
    """The machine code of a call; or None, with one warning, if Numba refuses it."""
    if call.functions in earlier:  # Numba has refused these functions
        return None
    key = call.functions, message.dtype, arguments.layout
    if key not in earlier:
        values = call.values
        try:
            earlier[key] = UserFunction(
                call.functions,
                call.adapter,
                message,
                arguments,
                values.accept,
                as_argument,
                values.returns,
            )
        except NotCompilableError as refusal:
            warn_not_compiled(refusal)
            earlier[call.functions] = None
            return None
    return earlier[key]


def bad_value(
    function: Callable[..., Any], value: Any, situation: str, values: Accepted
) -> PluginError:
    """The error for a value that a function must not return."""
    shown = value.item() if isinstance(value, np.generic) else value
    return PluginError(
        f"{place_of(function)}: {function.__name__}, {situation}, returned {shown!r}; "
        f"it must return {values.words}"
    )


def warn_not_compiled(refusal: NotCompilableError) -> None:
    """Warn that a function runs as plain Python, and say why Numba refused it."""
    function = refusal.function
    place = f"{file_of(function)}, line {refusal.line}" if refusal.line else place_of(function)
    warnings.warn(
        f"{place}: Numba cannot compile {function.__name__} ({refusal}). "
        "It runs as plain Python, far slower, and its results have compiled = false",
        PlainPythonWarning,
        stacklevel=1,
    )


def as_argument(value: Any) -> Any:
    """A table as a plug-in gets it: read-only, and signed so that differences cannot wrap."""
    if isinstance(value, tuple):
        members = map(as_argument, value)
        is_named_tuple = hasattr(value, "_fields")
        return type(value)(*members) if is_named_tuple else tuple(members)
    if not isinstance(value, np.ndarray):
        return value
    if value.dtype.kind == "u":
        signed_bytes = min(8, 2 * value.itemsize)
        value = value.astype(f"i{signed_bytes}")
    return read_only(np.ascontiguousarray(value))
