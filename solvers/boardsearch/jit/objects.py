"""Mutable objects that Python and compiled code share, and that are passed as one pointer.

A `struct` is copied into every call, array by array. That is too slow for a recursive search, and
an array in it cannot be replaced by a longer one while a kernel runs. An `Object` keeps its fields
in a row of 64-bit words instead, and compiled code reads a field only where it is used.
"""

import inspect
import operator
from collections.abc import Callable, Iterator
from functools import cache
from typing import Annotated, Any, ClassVar, TypeVar

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    NativeValue,
    box,
    infer_getattr,
    intrinsic,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    overload,
    register_model,
    unbox,
)

from boardsearch.cache.hashing import digest
from boardsearch.jit.code_cache import describe_type
from boardsearch.jit.compiling import Function
from boardsearch.jit.methods import Compiled, Method, PythonMethod
from boardsearch.jit.views import emit_array

_WORD = ir.IntType(64)
Value = TypeVar("Value")
Fixed = Annotated[Value, "does not change while compiled code runs"]


class Object:
    """Its fields are its annotations, and its methods are compiled, whoever calls them.

    A field holds a number, a contiguous array, a tuple of these, or another Object, and keeps the
    type of its first value. A `Fixed` one may change only between kernel calls. Attributes without
    an annotation belong to Python alone.
    """

    _fields: ClassVar[dict[str, bool]] = {}  # whether each is fixed
    _methods: ClassVar[dict[str, Method]] = {}

    def __init_subclass__(cls) -> None:
        own = inspect.get_annotations(cls).items()
        cls._fields = cls._fields | {name: hasattr(hint, "__metadata__") for name, hint in own}
        for name, member in list(vars(cls).items()):
            if inspect.isfunction(member) and not name.startswith("__"):
                method = PythonMethod(member) if hasattr(member, "in_python") else Compiled(member)
                cls._methods = cls._methods | {name: method}
                setattr(cls, name, method.for_python())

    def __init__(self, **values: Any) -> None:
        cls: type = type(self)
        kind = _type_of_object(cls, tuple(_typeof(values[name]) for name in self._fields))
        words = np.zeros(kind.length, np.int64)
        words[0] = id(self)  # for calls back into Python
        vars(self).update(
            _numba_type_=kind,
            _words=words,
            _floats=words.view(np.float64),
            address=words.ctypes.data,
        )
        for name, value in values.items():
            setattr(self, name, value)

    def __setattr__(self, name: str, value: Any) -> None:
        if name in self._fields:
            at, kind, _ = self._numba_type_.fields[name]
            if isinstance(kind, _SCALARS):
                (self._floats if kind is types.float64 else self._words)[at] = value
                return
            words = list(_to_words(value))
            self._words[at : at + len(words)] = words
        vars(self)[name] = value  # which also keeps an array alive

    def __getattr__(self, name: str) -> Any:
        if name not in self._fields:
            raise AttributeError(f"a {type(self).__name__.lower()} has no {name!r}")
        at, kind, _ = self._numba_type_.fields[name]
        return (self._floats if kind is types.float64 else self._words).item(at)


def in_python(method: Function) -> Function:
    """Leave a method of an Object in Python. Compiled code can call it with numbers, for no value.

    An exception that it raises unwinds the compiled code, through any depth of recursion. Annotate
    one that always raises as `NoReturn`, and the code around the call gets faster.
    """
    method.in_python = True  # type: ignore[attr-defined]
    return method


_SCALARS = (types.Integer, types.Float, types.Boolean)


_PYTHON_SCALARS = {bool: types.boolean, int: types.int64, float: types.float64}


def _typeof(value: Any) -> Any:
    """`numba.typeof`, with short cuts, since a run of a few microseconds may make an Object."""
    if isinstance(value, Object):
        return value._numba_type_
    return _PYTHON_SCALARS.get(type(value)) or numba.typeof(value)


@cache
def _type_of_object(cls: type[Object], kinds: tuple[Any, ...]) -> "_ObjectType":
    return _ObjectType(cls, tuple(zip(cls._fields, kinds, cls._fields.values(), strict=True)))


def _to_words(value: Any) -> Iterator[int]:
    if isinstance(value, Object):
        yield value.address
    elif isinstance(value, np.ndarray):
        if not value.flags.c_contiguous:
            raise TypeError("an Object can hold only contiguous arrays")
        yield from (value.ctypes.data, *value.shape)
    elif isinstance(value, tuple):
        yield from (word for member in value for word in _to_words(member))
    else:
        yield np.float64(value).view(np.int64).item() if isinstance(value, float) else int(value)


def _word_count(kind: Any) -> int:
    if isinstance(kind, types.BaseTuple):
        return sum(map(_word_count, kind))
    return 1 + int(kind.ndim) if isinstance(kind, types.Array) else 1


class _ObjectType(types.Type):  # type: ignore[misc]
    def __init__(self, cls: type[Object], declared: tuple[tuple[str, Any, bool], ...]) -> None:
        self.instance_class = cls
        self.types = tuple(kind for _, kind, _ in declared)
        self.fields = {}
        self.length = 1
        for name, kind, fixed in declared:
            self.fields[name] = self.length, kind, fixed
            self.length += _word_count(kind)
        super().__init__(cls.__name__)

    @property
    def key(self) -> object:
        return self.instance_class, self.types

    @property
    def mangling_args(self) -> tuple[str, tuple[()]]:
        """Machine code for different types must differ in name, also when loaded from the cache."""
        return f"{self.name}_{digest(describe_type(self))}", ()


@register_model(_ObjectType)
class _PointerModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _WORD.as_pointer())


@infer_getattr
class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = _ObjectType

    def generic_resolve(self, kind: Any, name: str) -> Any:
        if method := kind.instance_class._methods.get(name):
            return method.bound_to(kind)
        return kind.fields[name][1] if name in kind.fields else None


@lower_getattr_generic(_ObjectType)  # type: ignore[untyped-decorator]
def _get_field(context: Any, builder: Any, kind: Any, pointer: Any, name: str) -> Any:
    first, field_kind, fixed = kind.fields[name]
    places = iter(range(first, kind.length))

    def word(as_type: Any) -> Any:
        place = builder.gep(pointer, [_WORD(next(places))])
        loaded = builder.load(builder.bitcast(place, as_type.as_pointer()))
        if fixed:  # lets LLVM keep it in a register across stores to arrays
            loaded.set_metadata("invariant.load", builder.module.add_metadata([]))
        return loaded

    def value(of: Any) -> Any:
        if isinstance(of, types.BaseTuple):
            return context.make_tuple(builder, of, [value(member) for member in of])
        if isinstance(of, types.Array):
            data = word(context.get_data_type(of.dtype).as_pointer())
            return emit_array(context, builder, of, data, [word(_WORD) for _ in range(of.ndim)])
        if isinstance(of, types.Integer | types.Boolean):
            return context.cast(builder, word(_WORD), types.int64, of)
        return word(context.get_value_type(of))

    return value(field_kind)


@lower_setattr_generic(_ObjectType)  # type: ignore[untyped-decorator]
def _set_field(context: Any, builder: Any, signature: Any, args: Any, name: str) -> None:
    at, kind, fixed = signature.args[0].fields[name]
    if fixed or not isinstance(kind, _SCALARS):
        raise numba.TypingError(f"{name} cannot be changed")
    stored = kind if kind is types.float64 else types.int64
    value = context.cast(builder, args[1], signature.args[1], stored)
    place = builder.gep(args[0], [_WORD(at)])
    builder.store(value, builder.bitcast(place, value.type.as_pointer()))


@unbox(_ObjectType)  # type: ignore[untyped-decorator]
def _unbox(kind: Any, owner: Any, c: Any) -> Any:
    address = c.pyapi.object_getattr_string(owner, "address")
    pointer = c.builder.bitcast(c.pyapi.long_as_voidptr(address), _WORD.as_pointer())
    c.pyapi.decref(address)
    return NativeValue(pointer)


@box(_ObjectType)  # type: ignore[untyped-decorator]
def _box(kind: Any, pointer: Any, c: Any) -> Any:
    owner = c.builder.inttoptr(c.builder.load(pointer), c.pyapi.pyobj)
    c.pyapi.incref(owner)
    return owner


@intrinsic  # type: ignore[untyped-decorator]
def _object_at(_: Any, example: Any, address: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.inttoptr(args[1], _WORD.as_pointer())

    return example(example, types.int64), emit


# `object_at(example, address)`: in compiled code, the Object at an address, of the example's type.
object_at: Callable[[Any, int], Any] = _object_at


def _has(kind: Any, special: str) -> bool:
    return isinstance(kind, _ObjectType) and hasattr(kind.instance_class, special)


# An Object with `__len__` or `__contains__` for Python has `size` or `contains` for compiled code.
overload(len)(lambda owner: (lambda owner: owner.size()) if _has(owner, "__len__") else None)
overload(bool)(lambda owner: (lambda owner: owner.size() > 0) if _has(owner, "__len__") else None)
overload(operator.contains)(
    lambda owner, item: (
        (lambda owner, item: owner.contains(item)) if _has(owner, "__contains__") else None
    )
)
