"""What algorithms, heuristics, priorities and generators declare. Listings and checks read this."""

import inspect
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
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
        """None if the problem has no board. The instance then has an integer `size` instead."""

    @property
    def cols(self) -> int | None: ...

    @property
    def task(self) -> str | None: ...

    @property
    def weighted(self) -> bool:
        """Whether its moves have costs other than 1."""

    @property
    def world(self) -> Hashable:
        """What many instances share and no search changes, such as a size, a map or move costs.

        The instances of one job have the same world. They share a solver's compiled search.
        """

    @property
    def setting(self) -> Hashable:
        """The world and the goal, which decide a heuristic's set-up and which solvers fit."""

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
    # If the parameter ends a search as a limit does: what it counts, such as "iterations".
    # Captions state such a limit.
    as_limit: str | None = None
    # Given a board's rows and columns: the value that a default of None means on that board, or
    # None if that value has no name.
    by_shape: Callable[[int, int], Any] = lambda rows, cols: None
    # If the value is the name of another component: the function that finds that component.
    find: Callable[[str], "Component"] | None = None
    # Converts a value to the argument that a generic algorithm gets, since compiled code is slow
    # with text.
    for_kernel: Callable[[Any], Any] = lambda value: value
    # Whether the parameter changes how the answer is found, and so what an iteration costs, but not
    # the answer. A report ranks solvers that differ in such a parameter by time.
    changes_method: bool = False


def one_of(kind: str, choices: Sequence[str]) -> Callable[[object], str]:
    """A parser for a fixed set of words."""

    def parse(value: object) -> str:
        if value not in choices:
            raise unknown(kind, value, choices)
        return str(value)

    return parse


# The driver reads this parameter itself, and does not pass it on to the algorithm.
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
    "skip move sequences that lead where an earlier one does, if the problem can",
)


@dataclass(frozen=True, kw_only=True)
class Component:
    """What every problem, algorithm, twin, heuristic, priority and generator declares."""

    kind: ClassVar[str]  # the folder in which the built-in ones are found

    name: str
    title: str  # what a report calls it; `{name}` stands for the value of that parameter
    description: str
    modules: tuple[str, ...]  # the library modules that contain its code
    parameters: tuple[Parameter, ...] = ()
    random: bool = False
    any_cost: bool = True  # False if it is right only where every move costs 1
    plugin_digest: str | None = None  # a hash of a plug-in's source and data
    file: Path | None = None  # the plug-in file whose loading declared it; set by the registry
    functions: tuple[Callable[..., Any], ...] = ()  # the plain functions that it was made from
    # Given an instance and the parameters: why this component cannot take it, or None.
    unsupported: Callable[..., str | None] = lambda instance, **params: None
    # If it combines other components, as `max(A, B)` does: those. It then has their parameters.
    members: tuple["Component", ...] = ()

    @property
    def leaves(self) -> tuple["Component", ...]:
        """The components that declare its parameters: its members, or else just itself."""
        return self.members or (self,)

    def own(self, params: Params) -> dict[str, Any]:
        """The values of this component's parameters, picked out of a solver's `params`.

        The keys are bare names, or PART.NAME if the component has members.
        """
        values = {}
        for component in self.leaves:
            for parameter in component.parameters:
                full_name = f"{component.name}.{parameter.name}"
                solver_key = full_name if full_name in params else parameter.name
                own_key = full_name if self.members else parameter.name
                values[own_key] = params[solver_key]
        return values

    def why_unfit(self, instance: Instance, params: Params) -> str | None:
        """Why the component cannot take an instance under a solver's `params`; None if it can."""
        for leaf in self.leaves:
            if instance.weighted and not leaf.any_cost:
                return f"{leaf.name} needs every move to cost 1"
        reason = self.unsupported(instance, **self.own(params))
        return f"{self.name} {reason}" if reason else None

    def named_by(self, params: Params) -> dict[str, "Component"]:
        """The components that its parameters name, such as A*'s priority, by parameter name."""
        own = self.own(params)
        return {p.name: p.find(own[p.name]) for p in self.parameters if p.find}


@dataclass(frozen=True)
class Prepared:
    """A heuristic or an algorithm that is ready for one size and goal."""

    value: Any  # what the search is given; for a heuristic, a `struct` or an `Object`
    compiled: bool = True
    integer: bool = True  # whether its estimates are integers, which tuned kernels need
    incremental: bool = True  # whether an update from the parent is cheaper than a fresh estimate
    # Set for a heuristic that prefers to evaluate many states in one call.
    evaluate_batch: Callable[[Array], Array] | None = None
    # If set: given another instance of the same world, it returns the same part, ready for that
    # instance. That is quicker than preparing the part again, and compiles nothing.
    aimed: Callable[[Any], "Prepared"] | None = None


@dataclass(frozen=True, kw_only=True)
class Algorithm(Component):
    """A search: `search(instance, heuristic, run, **params)`."""

    kind = "algorithms"

    search: Callable[..., Answer]
    # If set, `search` gets the value of `prepare(instance, heuristic_for, **params)` in place of
    # the heuristic. `heuristic_for(instance)` is the heuristic, prepared for that instance's goal.
    prepare: Callable[..., Prepared] | None = None
    default_heuristic: str | None = None  # None if it takes no heuristic
    only_heuristics: tuple[str, ...] = ()  # empty if it takes any
    backward: bool = False  # whether it also aims its heuristic at the start
    # The counters that it updates: the slots of standard ones, and the names of any others. It is
    # empty for a whole solver, which reports its counts at the end.
    counters: tuple[int | str, ...] = (ITERATIONS,)
    tasks: tuple[str | None, ...] = (None,)
    anytime: bool = False  # whether its best reported path counts as an answer at a limit
    reads_limits: bool = False  # whether it may search differently under other limits
    complete: bool = True  # whether it finds a solution whenever there is one
    # With an admissible heuristic, a path costs at most `bound(...)` × the optimum. The function
    # may take any of the parameters by name, and `consistent`: whether the heuristic is consistent.
    bound: Callable[..., float | None] = lambda: None

    @property
    def opaque(self) -> bool:
        """Whether it is a whole solver that searches by its own means, and is only timed."""
        return not self.counters

    @property
    def counter_names(self) -> tuple[str, ...]:
        """The names of its counters, beside the standard ones."""
        return tuple(counter for counter in self.counters if isinstance(counter, str))

    def bound_with(self, params: Params, consistent: bool) -> float | None:
        """The algorithm's bound under a solver's parameters. A bound below 1 counts as 1."""
        known = self.own(params) | self.named_by(params) | {"consistent": consistent}
        wanted = inspect.signature(self.bound).parameters
        bound = self.bound(**{name: known[name] for name in wanted})
        return None if bound is None else max(1.0, float(bound))


@dataclass(frozen=True, kw_only=True)
class Twin(Component):
    """A tuned kernel that replaces the algorithm of the same name, and gives the same counts."""

    kind = "tuned"

    search: Callable[..., Answer]
    # Given an instance, the prepared heuristic and the parameters: whether the twin can replace the
    # algorithm. No twin is used where moves have costs.
    applies: Callable[..., bool] = lambda instance, heuristic, **params: heuristic.integer


@dataclass(frozen=True, kw_only=True)
class Heuristic(Component):
    """Guidance for a search: `prepare(instance, **params)` makes what the kernels call."""

    kind = "heuristics"

    prepare: Callable[..., Any]
    admissible: bool = False
    consistent: bool = False  # whether it is consistent under all values of its parameters
    consistent_if: Callable[..., bool] = lambda **params: False  # or else under which values
    any_goal: bool = True  # whether it can aim at any state, as a backward search needs
    any_goal_under_costs: bool = True  # whether that also goes for instances with move costs
    tables: Callable[..., Sequence[LookupTable]] = lambda instance, **params: ()

    def is_consistent(self, params: Params) -> bool:
        """Whether it claims consistency under a solver's parameters."""
        return self.consistent or self.consistent_if(**self.own(params))

    def prepared(self, instance: Any, params: Params) -> Prepared:
        """The heuristic, prepared for an instance's goal under a solver's parameters."""
        made = self.prepare(instance, **self.own(params))  # a built-in may return just its struct
        return made if isinstance(made, Prepared) else Prepared(made)


@dataclass(frozen=True, kw_only=True)
class Priority(Component):
    """A formula for A*'s f. `prepare()` makes an Object with the method `f(g, h, weight)`."""

    kind = "priorities"

    prepare: Callable[[], Prepared]
    bounded: bool = False  # whether paths cost at most the weight × the optimum
    needs_reopening: bool = False  # whether that bound needs reopening, even under a consistent h

    def bound(self, weight: float, reopen: bool, consistent: bool) -> float | None:
        """A*'s bound with this priority, under an admissible heuristic."""
        bound_applies = reopen or (consistent and not self.needs_reopening)
        return weight if self.bounded and bound_applies else None


@dataclass(frozen=True, kw_only=True)
class Generator(Component):
    """A source of instances: `make(solved, rng, **params)`, where `solved` starts at its goal."""

    kind = "generators"

    make: Callable[..., Instance]
    # Set if it generates worlds too. It takes the same arguments, and returns a new `solved`.
    make_world: Callable[..., Instance] | None = None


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
    """A title made from the name, for a component that declares no title."""
    return name.replace("_", " ").strip() or name
