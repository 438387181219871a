"""Arrays over memory that is known by its address, in compiled code and in Python alike."""

import ctypes
from collections.abc import Sequence
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, overload
from numpy.typing import DTypeLike, NDArray

MOST_LOCAL = 16
_WORD = ir.IntType(64)
_INLINE = {"forceinline": True}


def array_at(address: int, length: int, dtype: DTypeLike) -> NDArray[Any]:
    """The one-dimensional array at an address."""
    memory = ctypes.c_byte * (length * np.dtype(dtype).itemsize)
    array: NDArray[Any] = np.frombuffer(memoryview(memory.from_address(int(address))), dtype)
    return array


def local_integers(length: int) -> NDArray[Any]:
    """Room for up to MOST_LOCAL integers, until the calling function returns.

    Compiled code keeps them on the stack or in registers, where no other array can overlap them.
    """
    return np.zeros(length, np.int64)


def read_only(array: NDArray[Any]) -> NDArray[Any]:
    """A view that cannot be written to."""
    view = array.view()
    view.flags.writeable = False
    return view


def copy_array(source: NDArray[Any], target: NDArray[Any]) -> None:
    """Copy a contiguous array over another of the same type and size. They must not overlap."""
    target[:] = source


def bytes_at(address: int, length: int) -> NDArray[Any]:
    """The signed bytes at an address, read-only. Python gets a copy of 64-bit integers."""
    return read_only(array_at(address, length, np.int8).astype(np.int64))


def emit_array(context: Any, builder: Any, kind: Any, data: Any, shape: Sequence[Any]) -> Any:
    """Generate a contiguous array of a Numba type, given a pointer to its data."""
    array = context.make_array(kind)(context, builder)
    strides = [_WORD(context.get_abi_sizeof(context.get_data_type(kind.dtype)))]
    for length in shape[:0:-1]:
        strides.insert(0, builder.mul(strides[0], length))
    context.populate_array(
        array, data=data, shape=list(shape), strides=strides, itemsize=strides[-1], meminfo=None
    )
    return array._getvalue()


@intrinsic  # type: ignore[untyped-decorator]
def _view(_: Any, address: Any, length: Any, dtype: Any) -> Any:
    kind = types.Array(dtype.dtype, 1, "C")

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        data = builder.inttoptr(args[0], context.get_data_type(kind.dtype).as_pointer())
        return emit_array(context, builder, kind, data, [args[1]])

    return kind(types.int64, types.int64, dtype), emit


@intrinsic  # type: ignore[untyped-decorator]
def _frozen(_: Any, array: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        if context.enable_nrt:
            context.nrt.incref(builder, array, args[0])
        return args[0]

    return array.copy(readonly=True)(array), emit


@intrinsic  # type: ignore[untyped-decorator]
def _on_stack(_: Any, length: Any) -> Any:
    kind = types.Array(types.int64, 1, "C")

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        with builder.goto_entry_block():
            room = builder.alloca(ir.ArrayType(_WORD, MOST_LOCAL))
        return emit_array(context, builder, kind, builder.bitcast(room, _WORD.as_pointer()), args)

    return kind(types.int64), emit


@intrinsic  # type: ignore[untyped-decorator]
def _copy(_: Any, source: Any, target: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        read = context.make_array(source)(context, builder, args[0])
        written = context.make_array(target)(context, builder, args[1])
        cgutils.raw_memcpy(builder, written.data, read.data, read.nitems, read.itemsize)

    is_alike = source.dtype == target.dtype and source.layout == target.layout == "C"
    return (types.none(source, target), emit) if is_alike else None


overload(copy_array, jit_options=_INLINE)(
    lambda source, target: lambda source, target: _copy(source, target)
)
overload(local_integers, inline="always")(lambda length: lambda length: _on_stack(length))
overload(array_at, jit_options=_INLINE)(
    lambda address, length, dtype: lambda address, length, dtype: _view(address, length, dtype)
)
overload(read_only, jit_options=_INLINE)(lambda array: lambda array: _frozen(array))
overload(bytes_at, jit_options=_INLINE)(
    lambda address, length: lambda address, length: _frozen(_view(address, length, np.int8))
)
