"""Finds the line at which a user's compiled function raised, and stops a runaway recursion."""

import zlib
from typing import Any

import numpy as np
from llvmlite import binding, ir
from numba.core import cgutils
from numba.core import ir as numba_ir
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import register_pass
from numba.core.lowering import Lower
from numba.core.typed_passes import NativeLowering

from boardsearch.base.machine import stack_bytes

_WORD = ir.IntType(64)

# Compiled code leaves no traceback. So in a user's function, each way out by an exception notes its
# line here, unless a deeper function has done so. That costs nothing until an exception is raised.
# Cached code outlives the process, so it finds the array by name and notes a file by its checksum.
_FAILED_FILE, _FAILED_LINE, _STACK_FLOOR, _STACK_ROOM = range(4)
_shared = np.zeros(4, np.int64)
_SYMBOL = "boardsearch_failure"
binding.add_symbol(_SYMBOL, _shared.ctypes.data)
_files: dict[int, str] = {}


def watch_file(name: str) -> int:
    """Let `failed_line` name this file. Returns what compiled code notes for it, never 0."""
    number = 1 + zlib.crc32(ascii(name).encode())
    _files[number] = name
    return number


def failed_line() -> tuple[str, int] | None:
    """The file and line at which a `checked_function` raised, since `reset_failure`."""
    file = _files.get(_shared.item(_FAILED_FILE))
    return (file, _shared.item(_FAILED_LINE)) if file else None


def reset_failure() -> None:
    """Call this before a `checked_function`."""
    _shared[:] = 0
    _shared[_STACK_ROOM] = stack_bytes() * 3 // 4


class _TracedLower(Lower):  # type: ignore[misc]
    guarded = False

    def lower_inst(self, instruction: Any) -> None:
        builder = self.builder
        first = builder.block
        known = len(self.function.blocks)
        if not self.guarded:
            self.guarded = True
            self._guard_stack()
        super().lower_inst(instruction)
        if isinstance(instruction, numba_ir.Return):
            return
        place = {
            _FAILED_FILE: watch_file(instruction.loc.filename),
            _FAILED_LINE: instruction.loc.line,
        }
        for block in (first, *self.function.blocks[known:]):
            if isinstance(block.terminator, ir.Ret):
                noting = ir.IRBuilder(block)
                noting.position_before(block.terminator)
                unset = noting.icmp_signed("==", noting.load(_slot(noting, _FAILED_FILE)), _WORD(0))
                for index, value in place.items():
                    slot = _slot(noting, index)
                    noting.store(noting.select(unset, _WORD(value), noting.load(slot)), slot)

    def _guard_stack(self) -> None:
        """Raise RecursionError before the stack overflows. The first call sets the floor."""
        builder = self.builder
        slot = _slot(self.builder, _STACK_FLOOR)
        here = builder.ptrtoint(cgutils.alloca_once(builder, _WORD), _WORD)
        with builder.if_then(builder.icmp_signed("==", builder.load(slot), _WORD(0)), likely=False):
            builder.store(builder.sub(here, builder.load(_slot(builder, _STACK_ROOM))), slot)
        with builder.if_then(builder.icmp_signed("<", here, builder.load(slot)), likely=False):
            self.call_conv.return_user_exc(builder, RecursionError, ("the recursion is too deep",))


def _slot(builder: Any, index: int) -> Any:
    module = builder.module
    kind = ir.ArrayType(_WORD, len(_shared))
    array = module.globals.get(_SYMBOL) or ir.GlobalVariable(module, kind, _SYMBOL)
    return cgutils.gep_inbounds(builder, array, 0, index)


@register_pass(mutates_CFG=True, analysis_only=False)
class _TracedLowering(NativeLowering):  # type: ignore[misc]
    _name = "boardsearch_traced_lowering"
    lowering_class = _TracedLower


class Traced(CompilerBase):  # type: ignore[misc]
    """Numba's pipeline, with the notes of lines and the guard on the stack."""

    def define_pipelines(self) -> list[Any]:
        pipeline = DefaultPassBuilder.define_nopython_pipeline(self.state)
        pipeline.passes = [
            (_TracedLowering if step is NativeLowering else step, words)
            for step, words in pipeline.passes
        ]
        pipeline.finalize()
        return [pipeline]
