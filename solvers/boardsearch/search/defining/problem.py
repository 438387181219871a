"""`search.problem`: a whole problem, from a few functions in a user's file."""

import inspect
import math
import numbers
import re
import reprlib
import sys
import textwrap
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any, ClassVar

import numpy as np

from boardsearch.base.errors import InputError, PluginError, blame, file_of, place_of
from boardsearch.base.notation import parse_integer
from boardsearch.core.components import Generator, Heuristic, Parameter, title_from
from boardsearch.core.problem import Attempt, Problem, plugin_problems, plugin_scope
from boardsearch.core.registry import ANY_DOMAIN, declaring_file, find_in, register
from boardsearch.core.result import Answer, Status, WrongAnswerError
from boardsearch.jit.compiling import Array
from boardsearch.plugins.callbacks import as_argument
from boardsearch.plugins.generators import GeneratorDecorator
from boardsearch.plugins.heuristics import HeuristicDecorator
from boardsearch.plugins.loading import Files, plugin_digest_of
from boardsearch.runtime.randomness import Stream
from boardsearch.search.defining.rules import LEAST_COST, user_rules
from boardsearch.search.domain import Domain
from boardsearch.search.heuristics import Zero, maximum

State = tuple[int, ...]
_LONGEST_STATE = 1000
_TRIAL_STEPS = 50  # the length of the random walk on which `try_rules` tests the rules


@dataclass(frozen=True, slots=True)
class UserInstance:
    """An instance of a user's problem."""

    problem: str
    size: int
    start: State
    goal: State
    weighted: bool = False

    rows: ClassVar[None] = None
    cols: ClassVar[None] = None
    task: ClassVar[None] = None

    @property
    def setting(self) -> tuple[int, State]:
        """The size and the goal."""
        return self.size, self.goal

    @property
    def identity(self) -> tuple[object, ...]:
        """Equal for equal instances."""
        return self.size, self.start, self.goal

    def unweighted(self) -> "UserInstance":
        """The same instance, since a user's heuristics estimate only the problem's own costs."""
        return self

    def reversed(self) -> "UserInstance":
        """The instance with its start and goal swapped."""
        return replace(self, start=self.goal, goal=self.start)


@dataclass(frozen=True)
class UserProblem:
    """What `search.problem` returns. Its own methods run the user's functions as plain Python."""

    name: str
    goal: Callable[..., Any]
    moves: Callable[..., Any]
    apply: Callable[..., Any]
    cost: Callable[..., Any] | None
    is_goal: Callable[..., Any] | None
    largest: Callable[..., Any] | None
    reversible: bool

    @property
    def heuristic(self) -> HeuristicDecorator:
        """Declares `function(state, goal)` as a heuristic. A `setup` takes `(goal)`."""
        return HeuristicDecorator(plugin_scope(self.name), ("state", "goal"), _read_only_goal)

    @property
    def generator(self) -> GeneratorDecorator:
        """Declares `function(goal, rng)`, which returns a start state."""
        return GeneratorDecorator(
            plugin_scope(self.name), ("goal",), _copy_of_goal, self.starting_at
        )

    def parse(self, state: str | Sequence[int], size: object = None) -> UserInstance:
        """An instance from its start. The size is the state's length unless it is given."""
        values = re.findall(r"[^\s,\[\]()]+", state) if isinstance(state, str) else list(state)
        solved = self.solved(len(values) if size is None else size)
        return self.starting_at(solved, values)

    def solved(self, size: object) -> UserInstance:
        """The instance of a size that starts at its goal."""
        number = parse_integer(size, least=1)
        returned = _call(self.goal, number)
        try:
            goal = tuple(parse_integer(value, 0, 2**31 - 1) for value in returned)
            if not 0 < len(goal) <= _LONGEST_STATE:
                raise InputError(f"it must have 1 to {_LONGEST_STATE:,} elements")
        except (InputError, TypeError) as error:
            raise PluginError(
                f"{place_of(self.goal)}: the goal of size {number}, {reprlib.repr(returned)}, "
                f"is not a valid state: {error}"
            ) from None
        return UserInstance(self.name, number, goal, goal, bool(self.cost))

    def starting_at(self, solved: UserInstance, state: Any) -> UserInstance:
        """The instance with this start state and the goal of `solved`. The state is checked."""
        largest = self.largest_of(solved)
        start = tuple(map(parse_integer, state))
        if max(start, default=0) > largest:
            raise InputError(
                f"{max(start)} is too large: no number of a state may pass {largest}, which is "
                "the greatest in the goal unless the problem declares `largest`"
            )
        if len(start) != len(solved.goal):
            raise InputError(
                f"a state of size {solved.size} has {len(solved.goal)} numbers, not {len(start)}"
            )
        return replace(solved, start=start)

    def largest_of(self, instance: UserInstance) -> int:
        """The largest number that a state of the instance's size may contain."""
        declared = _call(self.largest, instance.size) if self.largest else 0
        return max(parse_integer(declared, 0, 2**31 - 1), *instance.goal)

    def legal_moves(self, state: State) -> list[Any]:
        """The moves from a state."""
        given = as_argument(np.array(state))
        moves = list(_call(lambda: list(self.moves(given)), of=self.moves))
        for move in moves:
            if not isinstance(move, numbers.Real):
                raise PluginError(
                    f"{place_of(self.moves)}: a move must be a whole number, not {move!r}"
                )
        return moves

    def after(self, state: State, move: int) -> tuple[State, float]:
        """The state after a move, and the move's cost."""
        child = np.array(state)
        cost = _call(self.cost, as_argument(child), move) if self.cost else 1
        if _call(self.apply, child, move) is not None:
            raise PluginError(
                f"{place_of(self.apply)}: {self.apply.__name__} must change the state in place, "
                "and return nothing"
            )
        return tuple(child.tolist()), cost

    def replay(
        self, instance: UserInstance, solution: Sequence[int]
    ) -> Iterator[tuple[State, float]]:
        """Each state along a solution, the start first, with the cost of the move into it."""
        state = instance.start
        yield state, 0
        for number, move in enumerate(solution, 1):
            if move not in self.legal_moves(state):
                raise WrongAnswerError(f"move {number} is {move}, which is not legal there")
            state, cost = self.after(state, move)
            yield state, cost

    def verify(self, instance: UserInstance, answer: Answer) -> bool | None:
        """Check a path by replaying it. A claim that there is no path cannot be checked."""
        if answer.status is Status.UNSOLVABLE:
            return None
        assert answer.solution is not None
        solution = [int(move) for move in answer.solution]
        states = [state for state, _ in self.replay(instance, solution)]
        end = states[-1]
        if self.is_goal:
            arrays = as_argument((np.array(end), np.array(instance.goal)))
            at_goal = _call(self.is_goal, *arrays)
        else:
            at_goal = end == instance.goal
        if not at_goal:
            raise WrongAnswerError(f"its moves end on {words(end)}, not on a goal")
        return True

    def path_cost(self, instance: UserInstance, solution: Sequence[int]) -> float:
        """The sum of the moves' costs."""
        return math.fsum(cost for _, cost in self.replay(instance, solution))

    def domain(self, instance: UserInstance) -> Domain:
        """The compiled rules."""
        self.try_rules(instance)
        return _domain(self, replace(instance, start=instance.goal))

    def try_rules(self, instance: UserInstance) -> None:
        """Take a short random walk, and refuse common mistakes or a false `reversible` on it."""
        state = instance.start
        draws = Stream("trial")
        changed = False
        largest = self.largest_of(instance)
        for _ in range(_TRIAL_STEPS):
            # The search refuses a state that is out of range, and says which move made it.
            if not all(0 <= value <= largest for value in state):
                return
            moves = self.legal_moves(state)
            if not moves:
                return
            move = moves[draws.below(len(moves))]
            child, cost = self.after(state, move)
            child_moves = self.legal_moves(child)
            if self.reversible and not self._any_leads_to(state, cost, child, child_moves):
                raise PluginError(
                    f"{place_of(self.apply)}: {self.name} is declared reversible, but no move of "
                    f"the same cost undoes the move {move} from {words(state)}"
                )
            if child != state:
                changed = True
            state = child
        if not changed and instance.start != instance.goal:
            raise PluginError(
                f"{place_of(self.apply)}: no move changed {words(state)}. {self.apply.__name__} "
                "must change it in place, as `state[:] = ...` does and `state = ...` does not"
            )

    def _any_leads_to(self, target: State, cost: float, state: State, moves: list[Any]) -> bool:
        """Whether one of these moves from `state` leads to `target` at this cost."""
        for move in moves:
            successor, move_cost = self.after(state, move)
            if successor == target and math.isclose(move_cost, cost):
                return True
        return False

    def random_walk(
        self, solved: UserInstance, rng: np.random.Generator, steps: int
    ) -> UserInstance:
        """The end of a random walk from the goal."""
        state = solved.goal
        for _ in range(steps):
            if moves := self.legal_moves(state):
                state, _ = self.after(state, moves[rng.integers(len(moves))])
        return self.starting_at(solved, state)


def problem(
    name: str,
    *,
    goal: Callable[..., Any],
    moves: Callable[..., Any],
    apply: Callable[..., Any],
    cost: Callable[..., Any] | None = None,
    is_goal: Callable[..., Any] | None = None,
    largest: Callable[..., Any] | None = None,
    reversible: bool = False,
    default_heuristic: str = "zero",
    files: Files = (),
) -> UserProblem:
    """Declare a problem whose states are arrays of non-negative integers, with integers as moves.

    `goal(size)` is the goal state, `moves(state)` lists the legal moves, and `apply(state, move)`
    makes one in place. docs/problems.md explains the rest.
    """
    if not re.fullmatch(r"[a-z][a-z0-9_]*", name):
        raise PluginError(
            f"{declaring_file(moves)}: a problem cannot be called {name!r}; use small letters, "
            "digits and _"
        )
    defined = UserProblem(name, goal, moves, apply, cost, is_goal, largest, reversible)
    about = inspect.getdoc(sys.modules.get(moves.__module__)) or ""
    component = Problem(
        name=name,
        title=title_from(name),
        description=about.partition("\n")[0] or f"The problem {name}.",
        modules=(__name__,),
        plugin_digest=plugin_digest_of(moves, files),
        functions=tuple(filter(None, (moves, apply, cost, is_goal))),
        instance_type=UserInstance,
        verify=defined.verify,
        attempts=lambda instance: [Attempt("astar")],
        render=_render,
        path_length=lambda instance, solution: len(solution),
        domain=defined.domain,
        path_cost=defined.path_cost,
        reversible=reversible and not is_goal,
        default_heuristic=default_heuristic,
        maximum=maximum,
        definition=defined,
    )
    register(ANY_DOMAIN, component, moves)
    if name not in plugin_problems():
        raise PluginError(f"{declaring_file(moves)}: another file declares the problem {name!r}")
    _add_built_in(defined)
    return defined


def declared(name: str) -> UserProblem:
    """The problem that a file loaded earlier has declared, so that another can add to it."""
    definition: UserProblem = find_in(plugin_problems(), "plug-in problem", name).definition
    return definition


def _add_built_in(defined: UserProblem) -> None:
    """Register the heuristic `zero`, and for a reversible problem the generator `random_walk`."""
    zero = Heuristic(
        name="zero",
        title="no heuristic",
        description="Always 0, which makes a search uninformed.",
        modules=(Zero.__module__,),
        prepare=lambda instance: Zero(),
        admissible=True,
        consistent=True,
    )
    walk = Generator(
        name="random_walk",
        title="random walk",
        description="Seeded random walks from the goal.",
        modules=(__name__,),
        make=defined.random_walk,
        parameters=(Parameter("steps", 20, partial(parse_integer, most=10**6), "a walk's length"),),
    )
    register(plugin_scope(defined.name), zero, defined.moves)
    if defined.reversible:
        register(plugin_scope(defined.name), walk, defined.moves)


@lru_cache(maxsize=8)
def _domain(defined: UserProblem, solved: UserInstance) -> Domain:
    goal = np.array(solved.goal)
    largest = defined.largest_of(solved)
    cost = defined.cost or _unit_cost
    is_goal = defined.is_goal or _equals_goal
    rules = user_rules(defined.moves, defined.apply, cost, is_goal, as_argument(goal), largest)
    compiled = rules.lister.compiled and rules.goal_test.compiled
    return Domain(
        rules,
        goal,
        largest,
        single_goal=not defined.is_goal,
        compiled=compiled,
        least_cost=LEAST_COST if defined.cost else 1.0,
    )


def _unit_cost(state: Array, move: int) -> int:
    return 1


def _equals_goal(state: Array, goal: Array) -> bool:
    index = 0
    while index < len(state) and state[index] == goal[index]:
        index += 1
    return index == len(state)


def _read_only_goal(instance: UserInstance) -> tuple[Array]:
    return (as_argument(np.array(instance.goal)),)


def _copy_of_goal(instance: UserInstance) -> tuple[Array]:
    return (np.array(instance.goal),)


def _call(function: Callable[..., Any], *args: Any, of: Callable[..., Any] | None = None) -> Any:
    """Call a user's function, and turn an exception into a PluginError that quotes the line.

    If `function` only wraps the user's function, `of` is the user's function.
    """
    blamed = of or function
    try:
        return function(*args)
    except (Exception, SystemExit) as error:
        raise blame(error, file_of(blamed), blamed.__name__) from None


def words(state: Sequence[int]) -> str:
    """A state or a solution as text."""
    return " ".join(map(str, state))


def _render(instance: UserInstance, solution: Sequence[int]) -> str:
    moves = words(solution) or "none"
    return f"{words(instance.start)}\n\n{textwrap.fill(f'Moves: {moves}', 88)}"
