"""Machine instructions that Numba does not expose, written as LLVM intrinsics."""

from collections.abc import Callable
from typing import Any, cast

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

_BIT = ir.IntType(1)
_INT32 = ir.IntType(32)
_INT64 = ir.IntType(64)


def _instruction(define: Callable[..., Any]) -> Callable[..., int]:
    return cast(Callable[..., int], intrinsic(define))


def _call(builder: Any, name: str, result: Any, *args: Any) -> Any:
    signature = ir.FunctionType(result, [argument.type for argument in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), args)


def _address(context: Any, builder: Any, array_type: Any, array: Any, index: Any) -> Any:
    """A pointer to an element of a contiguous array, counted as if it were flat."""
    return builder.gep(context.make_array(array_type)(context, builder, array).data, [index])


@_instruction
def count_ones(_: Any, bits: Any) -> Any:
    """How many bits are set."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.ctpop(args[0])

    return types.int64(types.uint64), emit


VECTOR_WORDS = 8  # of 64 bits; LLVM splits such a vector into as many as the CPU needs


@_instruction
def count_common_bits(_: Any, words: Any, starts: Any) -> Any:
    """How many bits are set in all of the vectors that start at these indices of an array."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind = ir.VectorType(_INT64, VECTOR_WORDS)
        name = f"v{VECTOR_WORDS}i64"
        common = kind([-1] * VECTOR_WORDS)
        for start in cgutils.unpack_tuple(builder, args[1]):
            address = _address(context, builder, words, args[0], start)
            vector = builder.load(builder.bitcast(address, kind.as_pointer()), align=8)
            common = builder.and_(common, vector)
        counts = _call(builder, f"llvm.ctpop.{name}", kind, common)
        return _call(builder, f"llvm.vector.reduce.add.{name}", _INT64, counts)

    return types.int64(words, types.UniTuple(types.int64, len(starts))), emit


@_instruction
def lowest_one(_: Any, bits: Any) -> Any:
    """The position of the lowest set bit; 64 if there is none."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], _BIT(0))

    return types.int64(types.uint64), emit


@_instruction
def is_less(_: Any, first: Any, second: Any) -> Any:
    """Whether one tuple of unsigned words comes before another, with no branch.

    The tuples are compared as long integers, which takes one instruction for each word.
    """

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        long_integer = ir.IntType(64 * len(first))
        numbers = []
        for words in args:
            number = long_integer(0)
            for word in cgutils.unpack_tuple(builder, words):
                shifted = builder.shl(number, long_integer(64))
                number = builder.or_(shifted, builder.zext(word, long_integer))
            numbers.append(number)
        return builder.icmp_unsigned("<", *numbers)

    return types.boolean(first, second), emit


@_instruction
def load_alone(_: Any, array: Any, index: Any) -> Any:
    """An element of a contiguous array, as if that were flat. No loop around it is vectorised.

    A vector of look-ups is slow on many CPUs, above all in a state that has only just been written.
    """

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address = _address(context, builder, array, args[0], args[1])
        return builder.load_atomic(address, "unordered", array.dtype.bitwidth // 8)

    return array.dtype(array, types.int64), emit


@_instruction
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start to bring `array[index]` into the cache, without waiting for it."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pointer = builder.bitcast(_address(context, builder, array, *args), cgutils.voidptr_t)
        read = _INT32(0)
        keep = _INT32(3)
        data = _INT32(1)
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), pointer, read, keep, data)
        return context.get_dummy_value()

    return types.none(array, types.int64), emit


@_instruction
def align_frame(_: Any) -> Any:
    """Start the calling kernel's stack frame on a cache line.

    LLVM leaves spilled vectors unaligned. One that straddles two pages slows a loop by a fifth,
    and a thread's frames lie at the same place in a page on every run.
    """

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        builder.function.attributes.add("nounwind")  # llvmlite omits alignstack if it stands alone
        builder.function.attributes.alignstack = 64
        return context.get_dummy_value()

    return types.none(), emit


@_instruction
def keep_out_of_line(_: Any) -> Any:
    """Stop the calling function from being inlined, so that a rare case leaves a hot loop small."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        builder.function.attributes.discard("alwaysinline")
        builder.function.attributes.add("noinline")
        return context.get_dummy_value()

    return types.none(), emit


@_instruction
def call_address(_: Any, address: Any, first: Any, second: Any, like: Any) -> Any:
    """Call a `UserFunction` with two arrays' data. It returns the same type as `like`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pointers = [
            _address(context, builder, first, args[1], _INT64(0)),
            _address(context, builder, second, args[2], _INT64(0)),
        ]
        # By Numba's convention a function writes its value or its exception through pointers.
        value = cgutils.alloca_once(builder, args[3].type)
        exception = cgutils.alloca_once_value(builder, cgutils.voidptr_t(None))
        arguments = [value, exception, *pointers]
        function = ir.FunctionType(_INT32, [argument.type for argument in arguments])
        builder.call(builder.inttoptr(args[0], function.as_pointer()), arguments)
        return builder.load(value)

    return like(types.int64, first, second, like), emit


def _narrow_shift(operation: str) -> Callable[..., int]:
    def shift(_: Any, bits: Any, places: Any) -> Any:
        """A 32-bit shift. LLVM does not narrow Numba's 64-bit ones when it vectorises."""

        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return getattr(builder, operation)(args[0], builder.and_(args[1], _INT32(31)))

        return types.uint32(types.uint32, types.uint32), emit

    return _instruction(shift)


shift_left_32 = _narrow_shift("shl")
shift_right_32 = _narrow_shift("lshr")


def _lanes(
    context: Any, builder: Any, kind: Any, array: Any, row: Any, column: Any, width: int
) -> Any:
    """A pointer to the vector at `array[row, column]`."""
    columns = builder.extract_value(context.make_array(kind)(context, builder, array).shape, 1)
    address = _address(
        context, builder, kind, array, builder.add(builder.mul(row, columns), column)
    )
    return builder.bitcast(address, ir.VectorType(_INT32, width).as_pointer())


def _lane_instructions(width: int, compress: Callable[..., Any]) -> tuple[Callable[..., int], ...]:
    """Make the test and copy intrinsics for vectors of `width` 32-bit elements of 2-D arrays."""

    def nonzero_lanes(_: Any, array: Any, row: Any, first: Any) -> Any:
        """A bit mask of the non-zero elements of the vector at `array[row, first]`."""

        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            vector = builder.load(
                _lanes(context, builder, array, args[0], args[1], args[2], width), align=4
            )
            lanes = builder.icmp_unsigned("!=", vector, vector.type(None))
            return builder.zext(builder.bitcast(lanes, ir.IntType(width)), _INT64)

        return types.int64(array, types.int64, types.int64), emit

    def copy_lanes(
        _: Any, source: Any, rows: Any, first: Any, mask: Any, target: Any, top: Any
    ) -> Any:
        """Pack the masked columns of `rows` into `target[:, top:]`. Unused lanes write junk."""

        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            for row, source_row in enumerate(cgutils.unpack_tuple(builder, args[1])):
                read = _lanes(context, builder, source, args[0], source_row, args[2], width)
                written = _lanes(context, builder, target, args[4], _INT64(row), args[5], width)
                packed = compress(context, builder, builder.load(read, align=4), args[3])
                builder.store(packed, written, align=4)
            return context.get_dummy_value()

        rows = types.UniTuple(types.int64, len(rows))
        return types.none(source, rows, types.int64, types.int64, target, types.int64), emit

    return _instruction(nonzero_lanes), _instruction(copy_lanes)


def _compress_avx512(context: Any, builder: Any, vector: Any, mask: Any) -> Any:
    lanes = builder.bitcast(builder.trunc(mask, ir.IntType(16)), ir.VectorType(_BIT, 16))
    name = "llvm.experimental.vector.compress.v16i32"
    return _call(builder, name, vector.type, vector, lanes, vector.type(None))


def _compress_avx2(context: Any, builder: Any, vector: Any, mask: Any) -> Any:
    """AVX2 has no compress, but it can permute by a row of a table with one row for each mask."""
    rows = [sorted(range(8), key=lambda lane: not bits >> lane & 1) for bits in range(256)]
    orders = ir.ArrayType(vector.type, 256)([vector.type(row) for row in rows])
    table = context.insert_unique_const(builder.module, "boardsearch_lane_orders", orders)
    order = builder.load(builder.gep(table, [_INT64(0), mask]), align=4)
    return _call(builder, "llvm.x86.avx2.permd", vector.type, vector, order)


nonzero_of_16, copy_of_16 = _lane_instructions(16, _compress_avx512)
nonzero_of_8, copy_of_8 = _lane_instructions(8, _compress_avx2)
