"""What algorithms, heuristics, priorities and generators declare. Listings and checks read this."""

import inspect
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Protocol

from boardsearch.base.errors import unknown
from boardsearch.base.notation import parse_flag
from boardsearch.cache.tables import LookupTable
from boardsearch.core.result import ITERATIONS, Answer
from boardsearch.jit.compiling import Array

Params = Mapping[str, Any]


class Instance(Protocol):
    """What the instances of every problem have in common. Each is a frozen dataclass."""

    @property
    def problem(self) -> str: ...

    @property
    def rows(self) -> int | None:
        """None unless the problem has a board. It then has a whole number `size` instead."""

    @property
    def cols(self) -> int | None: ...

    @property
    def task(self) -> str | None: ...

    @property
    def weighted(self) -> bool:
        """Whether its moves have costs other than 1."""

    @property
    def setting(self) -> Hashable:
        """All that a heuristic's tables, and a solver's support, may depend on."""

    @property
    def identity(self) -> tuple[object, ...]:
        """Equal for equal instances, and made of integers and strings alone."""


def size_name(instance: Any) -> str:
    """Such as `4x4`, or `8` for a problem without a board."""
    return f"{instance.rows}x{instance.cols}" if instance.rows else str(instance.size)


@dataclass(frozen=True)
class Parameter:
    """A setting of a component. `parse` turns the user's value into a JSON one."""

    name: str
    default: Any
    parse: Callable[[Any], Any]
    description: str
    # If it ends a search as a limit does, what it counts: "iterations". Captions state it.
    as_limit: str | None = None
    # Given a board's rows and columns: what a default of None comes to there, if that has a name.
    by_shape: Callable[[int, int], Any] = lambda rows, cols: None
    # If its value is the name of another component: the function that finds it.
    find: Callable[[str], "Component"] | None = None
    # What a generic algorithm is given for a value, since compiled code is slow with text.
    for_kernel: Callable[[Any], Any] = lambda value: value
    # Whether it changes how the answer is found, and so what an iteration costs, but not the
    # answer. A report ranks solvers that differ in such a parameter by time.
    changes_method: bool = False


def one_of(kind: str, choices: Sequence[str]) -> Callable[[object], str]:
    """A parser for a fixed set of words."""

    def parse(value: object) -> str:
        if value not in choices:
            raise unknown(kind, value, choices)
        return str(value)

    return parse


# The driver reads this one itself, and does not pass it on to the algorithm.
TUNED = Parameter(
    "tuned",
    True,
    parse_flag,
    "use a faster kernel with the same counts, where there is one",
    changes_method=True,
)
PRUNE = Parameter(
    "prune",
    False,
    parse_flag,
    "skip move sequences that lead where an earlier one does; tiles at unit cost",
)


@dataclass(frozen=True, kw_only=True)
class Component:
    """What every kind declares."""

    kind: ClassVar[str]  # the folder in which the built-in ones are found

    name: str
    title: str  # what a report calls it; `{name}` stands for the value of that parameter
    description: str
    modules: tuple[str, ...]  # the library modules that hold its code
    parameters: tuple[Parameter, ...] = ()
    random: bool = False
    any_cost: bool = True  # False if it is right only where every move costs 1
    plugin_digest: str | None = None  # a hash of a plug-in's source and data
    functions: tuple[Callable[..., Any], ...] = ()  # that a plug-in has declared for it
    # Given an instance and the parameters: why this component cannot take it, or None.
    unsupported: Callable[..., str | None] = lambda instance, **params: None
    members: tuple["Component", ...] = ()  # of one made of others, which then has their parameters

    @property
    def leaves(self) -> tuple["Component", ...]:
        """The components that declare its parameters."""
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

    def why_unfit(self, instance: Instance, params: Params) -> str | None:
        """Why it cannot take an instance under a solver's parameters, or None if it can."""
        for leaf in self.leaves:
            if instance.weighted and not leaf.any_cost:
                return f"{leaf.name} needs every move to cost 1"
        reason = self.unsupported(instance, **self.own(params))
        return reason and f"{self.name} {reason}"

    def named_by(self, params: Params) -> dict[str, "Component"]:
        """By parameter, the other components that its values name, such as A*'s priority."""
        own = self.own(params)
        return {p.name: p.find(own[p.name]) for p in self.parameters if p.find}


@dataclass(frozen=True)
class Prepared:
    """A heuristic or an algorithm that is ready for one size and goal."""

    value: Any  # what the search is given; for a heuristic, a `struct` or an `Object`
    compiled: bool = True
    integer: bool = True  # whether its estimates are integers, which tuned kernels need
    incremental: bool = True  # whether an update from the parent is cheaper than a fresh estimate
    evaluate_batch: Callable[[Array], Array] | None = None  # if it prefers many states in one call


@dataclass(frozen=True, kw_only=True)
class Algorithm(Component):
    """A search: `search(instance, heuristic, run, **params)`."""

    kind = "algorithms"

    search: Callable[..., Answer]
    # `prepare(instance, heuristic_for, **params)` makes what it gets in place of the heuristic.
    # `heuristic_for(instance)` is that heuristic, prepared for an instance's goal.
    prepare: Callable[..., Prepared] | None = None
    default_heuristic: str | None = None  # None if it takes no heuristic
    only_heuristics: tuple[str, ...] = ()  # empty if it takes any
    backward: bool = False  # whether it also aims its heuristic at the start
    counters: tuple[int, ...] = (ITERATIONS,)  # empty for plain Python that reports its own
    tasks: tuple[str | None, ...] = (None,)
    anytime: bool = False  # whether its best reported path counts as an answer at a limit
    reads_limits: bool = False  # whether it may search differently under other limits
    complete: bool = True  # whether it finds a solution whenever there is one
    # With an admissible heuristic, a path costs at most this × the optimum. It may take any of the
    # parameters by name, and `consistent`, which says whether the heuristic is.
    bound: Callable[..., float | None] = lambda: None

    @property
    def opaque(self) -> bool:
        """Whether it is plain Python that searches by its own means, and is only timed."""
        return not self.counters

    def bound_with(self, params: Params, consistent: bool) -> float | None:
        """Its bound under a solver's parameters."""
        known = self.own(params) | self.named_by(params) | {"consistent": consistent}
        bound = self.bound(
            **{name: known[name] for name in inspect.signature(self.bound).parameters}
        )
        return None if bound is None else max(1.0, float(bound))


@dataclass(frozen=True, kw_only=True)
class Twin(Component):
    """A tuned kernel that stands in for the algorithm of its name, and gives the same counts."""

    kind = "tuned"

    search: Callable[..., Answer]
    # Given an instance, the prepared heuristic and the parameters: whether it can stand in. None
    # does where moves have costs.
    applies: Callable[..., bool] = lambda instance, heuristic, **params: heuristic.integer


@dataclass(frozen=True, kw_only=True)
class Heuristic(Component):
    """Guidance for a search: `prepare(instance, **params)` makes what the kernels call."""

    kind = "heuristics"

    prepare: Callable[..., Any]
    admissible: bool = False
    consistent: bool = False  # whatever its parameters
    consistent_if: Callable[..., bool] = lambda **params: False
    any_goal: bool = True  # whether it can aim at any state, as a backward search needs
    tables: Callable[..., Sequence[LookupTable]] = lambda instance, **params: ()

    def is_consistent(self, params: Params) -> bool:
        """Whether it claims consistency under a solver's parameters."""
        return self.consistent or self.consistent_if(**self.own(params))

    def prepared(self, instance: Any, params: Params) -> Prepared:
        """Ready for an instance's goal, under a solver's parameters."""
        made = self.prepare(instance, **self.own(params))  # a built-in may return just its struct
        return made if isinstance(made, Prepared) else Prepared(made)


@dataclass(frozen=True, kw_only=True)
class Priority(Component):
    """A formula for A*'s f. `prepare()` makes an Object with the method `f(g, h, weight)`."""

    kind = "priorities"

    prepare: Callable[[], Prepared]
    bounded: bool = False  # whether paths cost at most the weight × the optimum
    needs_reopening: bool = False  # whether that takes reopening, even under a consistent h

    def bound(self, weight: float, reopen: bool, consistent: bool) -> float | None:
        """A*'s bound with this priority, under an admissible heuristic."""
        holds = reopen or (consistent and not self.needs_reopening)
        return weight if self.bounded and holds else None


@dataclass(frozen=True, kw_only=True)
class Generator(Component):
    """A source of instances: `make(solved, rng, **params)`, given one that starts at its goal."""

    kind = "generators"

    make: Callable[..., Instance]


def describe(function: Callable[..., Any]) -> dict[str, Any]:
    """The name, title, description and module of a component, from its function."""
    summary = (inspect.getdoc(function) or "").partition("\n")[0]
    return {
        "name": function.__name__,
        "title": title_from(function.__name__),
        "description": summary,
        "modules": (function.__module__,),
    }


def title_from(name: str) -> str:
    """For a component that declares no title."""
    return name.replace("_", " ").strip() or name
