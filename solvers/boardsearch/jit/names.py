"""Lets compiled code pass a name that is written out, such as "pushes", as a constant number."""

from typing import Annotated, Any

from numba import types
from numba.extending import lower_cast

from boardsearch.cache.hashing import checksum

# The annotation of a method's argument. The caller writes a string, and the method gets its number.
Name = Annotated[str, "a number in compiled code"]


def name_number(name: str) -> int:
    """A positive number that differs from name to name."""
    return 1 + int(checksum(name.encode())[:15], 16)


@lower_cast(types.StringLiteral, types.Integer)  # type: ignore[untyped-decorator]
def _as_number(context: Any, builder: Any, text: Any, integer: Any, value: Any) -> Any:
    return context.get_constant(integer, name_number(text.literal_value))
