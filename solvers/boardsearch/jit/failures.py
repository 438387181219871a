"""Finds the line at which a user's compiled function raised, and stops a runaway recursion."""

import resource
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.core import ir as numba_ir
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import register_pass
from numba.core.lowering import Lower
from numba.core.typed_passes import NativeLowering

_WORD = ir.IntType(64)

# Compiled code leaves no traceback. So in a user's function, each way out by an exception notes its
# line here, unless a deeper function has done so. That costs nothing until an exception is raised.
_FAILED, _STACK_FLOOR = range(2)
_shared = np.zeros(2, np.int64)
_lines: list[tuple[str, int] | None] = [None]


def failed_line() -> tuple[str, int] | None:
    """The file and line at which a `checked_function` raised, since `reset_failure`."""
    return _lines[_shared.item(_FAILED)]


def reset_failure() -> None:
    """Call this before a `checked_function`."""
    _shared[:] = 0


class _TracedLower(Lower):  # type: ignore[misc]
    guarded = False

    def lower_inst(self, instruction: Any) -> None:
        builder = self.builder
        first, known = builder.block, len(self.function.blocks)
        if not self.guarded:
            self.guarded = True
            self._guard_stack()
        super().lower_inst(instruction)
        if isinstance(instruction, numba_ir.Return):
            return
        _lines.append((instruction.loc.filename, instruction.loc.line))
        for block in (first, *self.function.blocks[known:]):
            if isinstance(block.terminator, ir.Ret):
                noting = ir.IRBuilder(block)
                noting.position_before(block.terminator)
                earlier = noting.load(slot := _slot(_FAILED))
                unset = noting.icmp_signed("==", earlier, _WORD(0))
                noting.store(noting.select(unset, _WORD(len(_lines) - 1), earlier), slot)

    def _guard_stack(self) -> None:
        """Raise RecursionError before the stack overflows. The first call sets the floor."""
        builder, slot = self.builder, _slot(_STACK_FLOOR)
        here = builder.ptrtoint(cgutils.alloca_once(builder, _WORD), _WORD)
        with builder.if_then(builder.icmp_signed("==", builder.load(slot), _WORD(0)), likely=False):
            limit = resource.getrlimit(resource.RLIMIT_STACK)[0]
            room = (2**23 if limit == resource.RLIM_INFINITY else min(limit, 2**23)) * 3 // 4
            builder.store(builder.sub(here, _WORD(room)), slot)
        with builder.if_then(builder.icmp_signed("<", here, builder.load(slot)), likely=False):
            self.call_conv.return_user_exc(builder, RecursionError, ("the recursion is too deep",))


def _slot(index: int) -> Any:
    return _WORD(_shared[index:].ctypes.data).inttoptr(_WORD.as_pointer())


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
