"""How compiled code calls the methods of an Object or a struct, even those left in Python."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import wraps
from typing import Any, NoReturn

import numba
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, signature
from numba.extending import lower_builtin, register_model

from boardsearch.jit.compiling import Kernel
from boardsearch.jit.names import Name, name_number


class Method(ABC):
    """A method, with its typing and its code generation."""

    widens = True  # whether numbers are widened to their annotations, so one version serves all

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        self.signature = inspect.signature(function)
        lower_builtin(self, types.VarArg(types.Any))(self.emit)

    def bound_to(self, owner: Any) -> Any:
        """The Numba type of `owner.method`."""

        def generic(template: Any, args: Any, named: Any) -> Any:
            kinds = self._argument_types(owner, args, named)
            whole = signature(self.return_type(template.context, kinds), *kinds)
            return whole.replace(pysig=self.signature).as_method()

        members = {"key": self, "generic": generic}
        return _Bound(type(self.function.__name__, (AbstractTemplate,), members), owner)

    def _argument_types(self, owner: Any, args: Any, named: Any) -> list[Any]:
        try:
            bound = self.signature.bind(owner, *args, **named)
        except TypeError as error:
            raise numba.TypingError(f"{self.usage}: {error}") from None
        kinds = []
        for name, parameter in self.signature.parameters.items():
            given = bound.arguments.get(name)
            kind = types.unliteral(numba.typeof(parameter.default) if given is None else given)
            if parameter.annotation is Name:
                if not isinstance(given, types.StringLiteral | types.Integer):
                    raise numba.TypingError(f"{self.usage}: write the {name} out, in quotes")
                kind = types.int64
            elif self.widens and (wanted := _SCALARS.get(parameter.annotation)):
                if not isinstance(getattr(kind, "type", kind), wanted[1]):  # or an Optional one
                    raise numba.TypingError(f"{self.usage}: {name} cannot be of type {kind}")
                kind = wanted[0]
            kinds.append(kind)
        return kinds

    @property
    def usage(self) -> str:
        """Such as `push(node, key, tie)`."""
        return f"{self.function.__name__}({', '.join(list(self.signature.parameters)[1:])})"

    @abstractmethod
    def for_python(self) -> Callable[..., Any]:
        """What Python calls."""

    @abstractmethod
    def return_type(self, typing: Any, kinds: list[Any]) -> Any:
        """For arguments of these types."""

    @abstractmethod
    def emit(self, context: Any, builder: Any, called: Any, args: Any) -> Any:
        """Generate a call."""


# For an annotation: the type that is compiled, and the types that are converted to it.
_SCALARS: dict[object, Any] = {
    int: (types.int64, (types.Integer, types.Boolean)),
    float: (types.float64, (types.Integer, types.Boolean, types.Float)),
    bool: (types.boolean, (types.Integer, types.Boolean)),
}


class _Bound(types.BoundFunction):  # type: ignore[misc]
    @property
    def key(self) -> object:
        return self.typing_key, self.this

    def get_call_type(self, typing: Any, args: Any, named: Any) -> Any:
        """Numba's own would try again with literals, and bury the reason for a refusal."""
        return self.template(typing).generic(args, named)


@register_model(_Bound)  # type: ignore[untyped-decorator]
def _as_its_owner(manager: Any, bound: Any) -> Any:
    return manager[bound.this]


class Compiled(Method):
    """Each is cached on disk by itself, so a new algorithm compiles only its own few lines."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._kernel = Kernel(function)
        self._inline = Kernel(function, inline=True)

    def for_python(self) -> Callable[..., Any]:
        takes_name = Name in self.function.__annotations__.values()  # as its first argument

        @wraps(self.function)
        def call(*args: Any, **named: Any) -> Any:
            if takes_name and isinstance(args[1], str):
                args = (args[0], name_number(args[1]), *args[2:])
            try:
                return self._kernel.for_type(args[0]._numba_type_)(*args, **named)
            except numba.TypingError as error:
                given = ", ".join(map(repr, (*args[1:], *named.values())))
                raise TypeError(f"{self.usage} cannot take ({given})") from error

        return call

    def _callee(self, kinds: Any) -> Any:
        return types.Dispatcher(self._inline.for_type(types.Tuple(kinds)))

    def return_type(self, typing: Any, kinds: list[Any]) -> Any:
        return self._callee(kinds).get_call_type(typing, tuple(kinds), {}).return_type

    def emit(self, context: Any, builder: Any, called: Any, args: Any) -> Any:
        call = context.get_function(self._callee(called.args), called)
        context.add_linking_libs(getattr(call, "libs", ()))
        return call(builder, args)


class PythonMethod(Method):
    """It is called through Python's C interface, under the interpreter lock."""

    def for_python(self) -> Callable[..., Any]:
        return self.function

    def return_type(self, typing: Any, kinds: list[Any]) -> Any:
        return types.none

    def emit(self, context: Any, builder: Any, called: Any, args: Any) -> Any:
        raised = builder.call(self._caller(context, builder.module, called.args, args), args)
        never_returns = self.signature.return_annotation is NoReturn
        with builder.if_then(cgutils.true_bit if never_returns else raised):
            context.call_conv.return_exc(builder)  # Python's exception stays set
        return context.get_dummy_value()

    def _caller(self, context: Any, module: Any, kinds: Any, args: Any) -> Any:
        """A function that makes the call, and returns whether it raised. It is kept out of line."""
        shape = ir.FunctionType(cgutils.bool_t, [argument.type for argument in args])
        caller = ir.Function(module, shape, module.get_unique_name(self.function.__name__))
        caller.linkage = "internal"
        caller.attributes.add("noinline")
        caller.attributes.add("cold")
        builder = ir.IRBuilder(caller.append_basic_block())
        api = context.get_python_api(builder)
        lock = api.gil_ensure()
        owner = builder.inttoptr(builder.load(caller.args[0]), api.pyobj)
        pairs = zip(kinds[1:], caller.args[1:], strict=True)
        boxed = [api.from_native_value(kind, value) for kind, value in pairs]
        result = api.call_method(owner, self.function.__name__, boxed)
        for reference in (*boxed, result):
            api.decref(reference)
        api.gil_release(lock)
        builder.ret(cgutils.is_null(builder, result))
        return caller
