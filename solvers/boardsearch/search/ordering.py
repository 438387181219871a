"""`@search.priority`, and the parameters with which a best-first search orders its open list."""

from collections.abc import Callable
from decimal import Decimal
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from boardsearch.base.errors import PluginError, place_of
from boardsearch.base.notation import parse_flag, parse_number
from boardsearch.core.components import Parameter, Prepared, Priority, one_of
from boardsearch.core.registry import ANY_DOMAIN, components, find_in, register
from boardsearch.jit.compiling import Array, Function
from boardsearch.jit.objects import Fixed, Object
from boardsearch.plugins.callbacks import NUMBERS, Call, Callback
from boardsearch.plugins.loading import Files, declaration


class Formula(Object):
    """A priority function, called through its address so that A* is compiled once for them all."""

    callback: Fixed[Callback]

    def f(self, g: float, h: float, weight: float) -> float:
        message = self.callback.message
        message[0] = g
        message[1] = h
        message[2] = weight
        return float(self.callback.ask())


def priority(
    *, bounded: bool = False, needs_reopening: bool = False, files: Files = ()
) -> Callable[[Function], Function]:
    """Declare `function(g, h, weight)`, by whose lowest value A* then picks its next node.

    `bounded` claims that paths cost at most weight × the optimum, under an admissible heuristic.
    Unless `needs_reopening` is set, the claim also covers `reopen: false` under a consistent one.
    """

    def decorate(function: Function) -> Function:
        @cache
        def prepare() -> Prepared:
            call = Call((function,), _adapter, (), NUMBERS, _situation)
            callback = Callback(call, message=np.zeros(3))  # g, h and the weight
            return Prepared(Formula(callback=callback), callback.compiled)

        declared = declaration(function, ("g", "h", "weight"), files, __name__)
        if declared["parameters"]:
            raise PluginError(f"{place_of(function)}: a priority takes just (g, h, weight)")
        component = Priority(
            prepare=prepare, bounded=bounded, needs_reopening=needs_reopening, **declared
        )
        register(ANY_DOMAIN, component, function)
        return function

    return decorate


def _adapter(function: Any) -> Any:
    return lambda message, constants: function(message[0], message[1], message[2])


def _situation(message: Array) -> str:
    return "at g = {:g}, h = {:g} and weight = {:g}".format(*message)


def _parse_priority(name: object) -> str:
    return find_in(components(Priority, ANY_DOMAIN), "priority", str(name)).name


def _find(name: str) -> Priority:
    return components(Priority, ANY_DOMAIN)[name]


def thousandths(weight: float) -> int:
    """A weight in thousandths, rounded down so that paths stay within the bound that it gives.

    With integer g and h, values of f that should be equal then tie exactly.
    """
    return int(Decimal(str(weight)) * 1000)


class TieBreak(NamedTuple):
    """Among nodes of equal f, the lowest `by_g` × g goes first, then the newest or oldest."""

    by_g: int
    newest_first: bool


TIE_BREAKS = {
    "high_g": TieBreak(-1, True),
    "low_g": TieBreak(1, True),
    "fifo": TieBreak(0, False),
    "lifo": TieBreak(0, True),
}

WEIGHT = Parameter(
    "weight",
    1.0,
    lambda value: parse_number(value, 1, 1000),
    "the weight on h: 1 to 1,000, to three decimals; paths cost at most weight × the optimum",
    for_kernel=lambda weight: thousandths(weight) / 1000,
)
TIE_BREAK = Parameter(
    "tie_break",
    "high_g",
    one_of("tie_break", list(TIE_BREAKS)),
    f"which of the nodes of equal f goes first: {', '.join(TIE_BREAKS)}",
    for_kernel=TIE_BREAKS.__getitem__,
)
REOPEN = Parameter(
    "reopen",
    True,
    parse_flag,
    "expand a node again if it is reached more cheaply; if not, the bound needs a consistent h",
)
PRIORITY = Parameter(
    "priority",
    "linear",
    _parse_priority,
    "the formula that makes f of g, h and the weight",
    find=_find,
    for_kernel=lambda name: _find(name).prepare(),
)
