"""`for` loops over an Object, which compile to the same code as a loop written out by hand.

`iterate(owner, cursor)` stands for:

    while owner.has_next(cursor):
        item, cursor = owner.take_next(cursor)
        yield item

A Numba generator would do the same, but LLVM does not inline it.
"""

from collections.abc import Callable, Iterator
from typing import Any

from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.extending import box, intrinsic, lower_builtin, models, register_model


class _Cursor(types.SimpleIteratorType):  # type: ignore[misc]
    """A loop that is under way. Its cursor lives on the stack of the function with the loop."""

    def __init__(self, owner: Any, cursor: Any, item: Any) -> None:
        self.owner = owner
        self.cursor = cursor
        self.members = [("owner", owner), ("cursor", types.EphemeralPointer(cursor))]
        super().__init__(f"place in a loop over a {owner}", item)

    @property
    def key(self) -> object:
        return self.owner, self.cursor


class _Loop(types.SimpleIterableType):  # type: ignore[misc]
    """What `iterate` returns. It holds the first cursor itself, so a function can return it."""

    def __init__(self, owner: Any, cursor: Any, item: Any) -> None:
        self.owner = owner
        self.cursor = cursor
        self.members = [("owner", owner), ("cursor", cursor)]
        super().__init__(f"loop over a {owner}", _Cursor(owner, cursor, item))

    @property
    def key(self) -> object:
        return self.owner, self.cursor


@register_model(_Cursor)
@register_model(_Loop)
class _Model(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, kind.members)


def _resolve(typing: Any, owner: Any, name: str, cursor: Any) -> tuple[Any, Any]:
    method = typing.resolve_getattr(owner, name)
    return method, method.get_call_type(typing, (cursor,), {})


@intrinsic  # type: ignore[untyped-decorator]
def _iterate(typing: Any, owner: Any, cursor: Any) -> Any:
    loop = _Loop(owner, cursor, _resolve(typing, owner, "take_next", cursor)[1].return_type[0])

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        state = context.make_helper(builder, loop)
        state.owner, state.cursor = args
        return state._getvalue()

    return loop(owner, cursor), emit


iterate: Callable[[Any, Any], Iterator[Any]] = _iterate


@lower_builtin("getiter", _Loop)  # type: ignore[untyped-decorator]
def _start(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    loop = context.make_helper(builder, signature.args[0], args[0])
    state = context.make_helper(builder, signature.return_type)
    state.owner = loop.owner
    state.cursor = cgutils.alloca_once_value(builder, loop.cursor)
    return state._getvalue()


@lower_builtin("iternext", _Cursor)  # type: ignore[untyped-decorator]
@iternext_impl(RefType.UNTRACKED)  # type: ignore[untyped-decorator]
def _next(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    [loop] = signature.args
    state = context.make_helper(builder, signature.args[0], args[0])

    def call(name: str) -> Any:
        method, called = _resolve(context.typing_context, loop.owner, name, loop.cursor)
        return context.get_function(method, called)(
            builder, (state.owner, builder.load(state.cursor))
        )

    result.set_valid(more := call("has_next"))
    with builder.if_then(more):
        item, cursor = cgutils.unpack_tuple(builder, call("take_next"))
        builder.store(cursor, state.cursor)
        result.yield_(item)


def _in_python(owner: Any, cursor: Any) -> Iterator[Any]:
    while owner.has_next(cursor):
        item, cursor = owner.take_next(cursor)
        yield item


@box(_Loop)  # type: ignore[untyped-decorator]
def _box(loop: Any, value: Any, c: Any) -> Any:
    state = c.context.make_helper(c.builder, loop, value)
    function = c.pyapi.unserialize(c.pyapi.serialize_object(_in_python))
    arguments = c.box(loop.owner, state.owner), c.box(loop.cursor, state.cursor)
    generator = c.pyapi.call_function_objargs(function, arguments)
    for reference in (function, *arguments):
        c.pyapi.decref(reference)
    return generator
