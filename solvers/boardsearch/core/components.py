"""How an algorithm or a heuristic declares itself. Listings, validation and docs read this."""

import inspect
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Protocol

from boardsearch.cache.tables import LookupTable
from boardsearch.core.errors import unknown
from boardsearch.core.result import ITERATIONS, Answer

Params = Mapping[str, Any]


class Instance(Protocol):
    """What the instances of every problem have in common. Each is a frozen dataclass."""

    problem: ClassVar[str]

    @property
    def rows(self) -> int: ...

    @property
    def cols(self) -> int: ...

    @property
    def task(self) -> str | None: ...

    @property
    def setting(self) -> Hashable:
        """All that a heuristic's tables, and a solver's support, may depend on."""

    @property
    def identity(self) -> tuple[object, ...]:
        """Equal for equal instances, and made of integers and strings alone."""


@dataclass(frozen=True)
class Parameter:
    """A setting of an algorithm or heuristic. `parse` turns the user's value into a JSON one."""

    name: str
    default: Any
    parse: Callable[[Any], Any]
    description: str
    # If it ends a search as a limit does, what it counts: "iterations". Captions state it.
    as_limit: str | None = None
    # Given a board's rows and columns: what a default of None comes to there, if that has a name.
    by_shape: Callable[[int, int], Any] = lambda rows, cols: None


def one_of(kind: str, choices: Sequence[str]) -> Callable[[object], str]:
    """A parser for a fixed set of words."""

    def parse(value: object) -> str:
        if value not in choices:
            raise unknown(kind, value, choices)
        return str(value)

    return parse


@dataclass(frozen=True, kw_only=True)
class Component:
    """What algorithms and heuristics both declare."""

    name: str
    title: str  # what a report calls it; `{name}` stands for the value of that parameter
    description: str
    modules: tuple[str, ...]  # the library modules that hold its code
    parameters: tuple[Parameter, ...] = ()
    random: bool = False
    plugin_digest: str | None = None  # a hash of a plug-in's source and data
    # Given an instance and the parameters: why this part cannot take it, or None.
    unsupported: Callable[..., str | None] = lambda instance, **params: None
    members: tuple[
        "Component", ...
    ] = ()  # of a part made of others, which then has their parameters

    @property
    def leaves(self) -> tuple["Component", ...]:
        """The parts that declare its parameters."""
        return self.members or (self,)

    def own(self, params: Params) -> dict[str, Any]:
        """The values of its parameters, out of a solver's. Its members' are keyed PART.NAME."""
        values = {}
        for component in self.leaves:
            for parameter in component.parameters:
                key = f"{component.name}.{parameter.name}"
                value = params[key if key in params else parameter.name]
                values[key if self.members else parameter.name] = value
        return values


@dataclass(frozen=True, kw_only=True)
class Algorithm(Component):
    """A search: `search(instance, heuristic, run, **params)`."""

    search: Callable[..., Answer]
    # For one that takes no heuristic: `prepare(instance, **params)` makes what it gets instead.
    prepare: Callable[..., Any] | None = None
    default_heuristic: str | None = None  # None if it takes no heuristic
    only_heuristics: tuple[str, ...] = ()  # empty if it takes any
    counters: tuple[int, ...] = (ITERATIONS,)
    tasks: tuple[str | None, ...] = (None,)
    complete: bool = True  # whether it finds a solution whenever there is one
    # Given the parameters: whether its paths are shortest, under an admissible heuristic.
    optimal: Callable[..., bool] = lambda **params: False


@dataclass(frozen=True, kw_only=True)
class Heuristic(Component):
    """Guidance for a search: `prepare(instance, **params)` makes what the kernels call."""

    prepare: Callable[..., Any]
    admissible: bool = False
    consistent: bool = False
    tables: Callable[..., Sequence[LookupTable]] = lambda instance, **params: ()


@dataclass(frozen=True)
class PreparedHeuristic:
    """A prepared heuristic, where it is more than a struct for the kernels."""

    struct: Any
    compiled: bool = True
    # Called after each slice; raises if the heuristic failed within it.
    checks: tuple[Callable[[], None], ...] = ()


def as_prepared(prepared: Any) -> PreparedHeuristic:
    """What `Heuristic.prepare` returned, as a guide."""
    return prepared if isinstance(prepared, PreparedHeuristic) else PreparedHeuristic(prepared)


def algorithm(**declared: Any) -> Callable[[Callable[..., Answer]], Algorithm]:
    """Declare a search function as an algorithm. Its name and docstring describe it."""
    return lambda search: Algorithm(search=search, **(describe(search) | declared))


def heuristic(**declared: Any) -> Callable[[Callable[..., Any]], Heuristic]:
    """Declare a function that prepares a heuristic. Its name and docstring describe it."""
    return lambda prepare: Heuristic(prepare=prepare, **(describe(prepare) | declared))


def describe(function: Callable[..., Any]) -> dict[str, Any]:
    """The name, title, description and module of a part, from its function."""
    summary = (inspect.getdoc(function) or "").partition("\n")[0]
    return {
        "name": function.__name__,
        "title": title_from(function.__name__),
        "description": summary,
        "modules": (function.__module__,),
    }


def title_from(name: str) -> str:
    """For a part that declares no title."""
    return name.replace("_", " ").strip() or name
