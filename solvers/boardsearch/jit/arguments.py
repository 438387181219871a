"""The further arguments of a user's compiled function, such as a goal, a map or a table.

They reach the machine code as a row of 64-bit words. So the code serves any other arguments that
have the same layout, and a new goal or map needs no compiling.
"""

from collections.abc import Callable, Hashable
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from boardsearch.jit.views import emit_array

_WORD = ir.IntType(64)
_LENGTHS = [_WORD(0), _WORD(2**48)]  # the range of an array's length


class Arguments:
    """A tuple of arrays, numbers, other values and further tuples.

    Arrays and numbers are read from `words`, and any other value is built into the code. If
    `specialised`, the numbers and the arrays' shapes are built in too. That turns a division by a
    board's width into a multiplication, but needs compiling for each board size.
    """

    def __init__(self, values: tuple[Any, ...], specialised: bool) -> None:
        self.values = values  # this also keeps the arrays alive
        self.built_in: list[object] = []
        self._specialised = specialised
        self._words: list[int] = []
        self.layout = self._add(values)  # equal for arguments that the same code serves
        self.words = np.array(self._words, np.int64)

    def _add(self, value: Any) -> Hashable:
        """Add a value's words, and return its layout."""
        if isinstance(value, tuple):
            return getattr(value, "_fields", None), tuple(map(self._add, value))
        if _is_plain_array(value):
            self._words += [value.ctypes.data, *value.shape]
            shape = value.shape if self._specialised else value.ndim
            return repr(value.dtype), shape, value.flags.writeable
        if self._is_variable_number(value):
            is_real = isinstance(value, float | np.floating)
            self._words.append(np.float64(value).view(np.int64).item() if is_real else int(value))
            return type(value).__name__
        self.built_in.append(value)
        return type(value).__name__, repr(value)

    def _is_variable_number(self, value: Any) -> bool:
        if self._specialised:
            return False
        if isinstance(value, int | np.integer | np.bool_):
            return -(2**63) <= int(value) < 2**63
        return isinstance(value, float | np.floating)

    def loader(self) -> Callable[[Any], tuple[Any, ...]]:
        """For compiled code: a function that turns a pointer to the words into the tuple."""
        whole = numba.typeof(self.values)

        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            words = builder.bitcast(args[0], _WORD.as_pointer())
            places = iter(range(len(self.words)))

            def word(as_type: Any) -> Any:
                place = builder.gep(words, [_WORD(next(places))])
                loaded = builder.load(builder.bitcast(place, as_type.as_pointer()))
                loaded.set_metadata("invariant.load", builder.module.add_metadata([]))
                return loaded

            def load(value: Any, kind: Any) -> Any:
                if isinstance(value, tuple):
                    return context.make_tuple(builder, kind, list(map(load, value, kind)))
                if _is_plain_array(value):
                    data = word(context.get_data_type(kind.dtype).as_pointer())
                    shape = [word(_WORD) for _ in value.shape]
                    for length in shape:  # a check of an index then takes one comparison
                        length.set_metadata("range", builder.module.add_metadata(_LENGTHS))
                    if self._specialised:
                        shape = list(map(_WORD, value.shape))
                    return emit_array(context, builder, kind, data, shape)
                if self._is_variable_number(value):
                    stored = types.float64 if isinstance(kind, types.Float) else types.int64
                    return context.cast(builder, word(context.get_value_type(stored)), stored, kind)
                return context.get_constant_generic(builder, kind, value)

            return load(self.values, whole)

        def load_arguments(_: Any, pointer: Any) -> Any:
            return whole(types.voidptr), emit

        return intrinsic(load_arguments)  # type: ignore[no-any-return]


def _is_plain_array(value: Any) -> bool:
    return type(value) is np.ndarray and value.ndim > 0 and value.flags.c_contiguous
