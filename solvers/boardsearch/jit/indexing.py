"""Makes an array look-up cheaper in code that has bounds checks, as users' code has.

Numba first wraps a negative index round, and then checks the result. Here an index that is within
the array, as nearly all are, takes one comparison for both.
"""

from functools import cache, partial
from typing import Any

from numba.core import cgutils, types


def _fix_index(
    usual_fix: Any, context: Any, builder: Any, kind: Any, index: Any, length: Any
) -> Any:
    if not (context.enable_boundscheck and kind.signed):
        return usual_fix(context, builder, kind, index, length)
    wide = context.cast(builder, index, kind, types.intp)
    within = builder.block
    with builder.if_then(builder.icmp_unsigned(">=", wide, length), likely=False):
        wrapped = usual_fix(context, builder, kind, index, length)
        cgutils.do_boundscheck(context, builder, wrapped, length)
        outside = builder.block
    fixed = builder.phi(wide.type)
    fixed.add_incoming(wide, within)
    fixed.add_incoming(wrapped, outside)
    builder.assume(builder.icmp_signed("<", fixed, length))  # so Numba's own check is dropped
    builder.assume(builder.icmp_signed(">=", fixed, wide.type(0)))
    return fixed


@cache
def use_quick_checks() -> None:
    """Have Numba compile indexing in this way from now on."""
    from numba.np import arrayobj  # slow to import, and cached code does not need it

    arrayobj.fix_integer_index = partial(_fix_index, arrayobj.fix_integer_index)
