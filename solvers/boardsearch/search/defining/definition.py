"""The functions that define a problem, called as plain Python: to read, replay and verify."""

import math
import numbers
import re
import reprlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np

from boardsearch.base.errors import InputError, PluginError, file_of, place_of
from boardsearch.base.notation import parse_integer
from boardsearch.core.components import Parameter
from boardsearch.core.result import Answer, Status, WrongAnswerError
from boardsearch.jit.compiling import Array
from boardsearch.jit.views import read_only
from boardsearch.plugins.loading import call_plain, gathered, own_params, requires_argument
from boardsearch.search.defining.abstraction import Abstraction, Values
from boardsearch.search.defining.world import Entry, PathInstance, State, World, words

Plain = Callable[..., Any]
LEAST_COST = 1e-6
MOST_COST = 1e6
_LONGEST_STATE = 1000
_LARGEST_ELEMENT = 2**31 - 1


@dataclass(frozen=True, eq=False, kw_only=True)
class Definition:
    """The arguments of `search.problem`, which docs/problems.md explains."""

    name: str
    plugin_digest: str | None
    options: tuple[Parameter, ...]  # of `world` and `reader`
    goal: Plain
    moves: Plain
    apply: Plain
    cost: Plain | None
    least_cost: float | Plain | None
    is_goal: Plain | None
    largest: Plain | None
    dense: bool
    reversible: bool
    inverse: Plain | None
    skip: Plain | None
    abstraction: Abstraction | None
    world: Plain | None
    check: Plain | None
    reader: Plain | None
    why_unsolvable: Plain | None
    verifier: Plain | None
    solvable: Plain | None
    move_name: Plain | None
    draw: Plain | None
    backdrop: Plain | None
    default_generator: str | None

    # Making instances.

    def world_of(self, size: int | None, options: Mapping[str, Any]) -> World:
        """The world of a size, under the values of the problem's options."""
        if self.world is None:
            if size is None:
                raise InputError("the key 'sizes' is missing")
            return World(size)
        world = call_plain(self.world, size, **own_params(self.world, options))
        if not isinstance(world, World):
            raise PluginError(
                f"{place_of(self.world)}: {self.world.__name__} returned {reprlib.repr(world)}, "
                "and not a search.World"
            )
        return world

    def solved_in(self, world: World) -> PathInstance:
        """The instance that starts at a world's usual goal."""
        if not isinstance(world, World):
            raise InputError("that is not a search.World")
        return _solved_in(self, world)

    def instance_of(self, entry: Entry, solved: PathInstance) -> PathInstance:
        """A checked instance. What the entry leaves out is taken from `solved`."""
        if entry.world is not None:
            solved = self.solved_in(entry.world)
        goal = solved.goal
        if entry.goal is not None:
            try:
                goal = self.state_of(entry.goal, solved.world)
            except PluginError:
                raise
            except InputError as error:
                raise InputError(f"the goal: {error}") from None
        start = self.state_of(entry.start, solved.world)
        if isinstance(self.abstraction, Values) and sorted(start) != sorted(goal):
            raise InputError(
                f"{words(start)} has other values than the goal {words(goal)}, "
                f"and the moves of {self.name} only rearrange them"
            )
        return replace(solved, start=start, goal=goal)

    def state_of(self, written: str | Sequence[int], world: World) -> State:
        """A state of a world, checked, and in the problem's normal form."""
        state = elements_of(written)
        length = len(self.solved_in(world).goal)
        if len(state) != length:
            raise InputError(f"a state of size {world.size} has {length} numbers, not {len(state)}")
        if self.check:
            normal_form = call_in(world, self.check, as_array(state))
            if normal_form is not None:
                state = elements_of(normal_form)
        largest = self.largest_in(world)
        if max(state) > largest:
            hint = ", which is the greatest in the goal unless the problem declares `largest`"
            raise InputError(
                f"{max(state)} is too large: no number of a state may pass {largest}"
                + (hint if self.plugin_digest else "")
            )
        return state

    def largest_in(self, world: World) -> int:
        """The largest number in any state of a world."""
        return _largest_in(self, world)

    def least_cost_in(self, world: World) -> float:
        """The declared bound on the cost of a move, or else the least cost that is allowed."""
        if self.cost is None or world.unit_cost:
            return 1.0
        declared = self.least_cost
        if callable(declared):
            declared = call_plain(declared, world.argument)
        if declared is None:
            return LEAST_COST
        if not (isinstance(declared, numbers.Real) and LEAST_COST <= float(declared) <= MOST_COST):
            raise PluginError(
                f"{file_of(self.moves)}: the least_cost of {self.name} is {declared!r}; "
                f"it must be from {LEAST_COST:g} to {MOST_COST:g}"
            )
        return float(declared)

    # Following moves.

    def legal_moves(self, state: State, world: World) -> list[Any]:
        """The moves from a state."""
        moves = gathered(self.moves, call_in(world, self.moves, as_array(state)))
        for move in moves:
            if not isinstance(move, numbers.Real):
                raise PluginError(
                    f"{place_of(self.moves)}: a move must be a whole number, not {move!r}"
                )
        return moves

    def after(self, state: State, move: int, world: World) -> tuple[State, float]:
        """The state after a move, and the move's cost."""
        child = np.array(state)
        cost = 1
        if self.cost and not world.unit_cost:
            cost = call_in(world, self.cost, read_only(child), move)
        if call_in(world, self.apply, child, move) is not None:
            raise PluginError(
                f"{place_of(self.apply)}: {self.apply.__name__} must change the state in place, "
                "and return nothing"
            )
        return tuple(child.tolist()), cost

    def replay(
        self, instance: PathInstance, solution: Sequence[int]
    ) -> Iterator[tuple[State, float]]:
        """Each state along a solution, the start first, with the cost of the move into it."""
        state = instance.start
        yield state, 0
        for number, move in enumerate(solution, 1):
            if move not in self.legal_moves(state, instance.world):
                raise WrongAnswerError(f"move {number} is {move}, which is not legal there")
            state, cost = self.after(state, move, instance.world)
            yield state, cost

    def name_of(self, move: int, world: World) -> str:
        """A move as a reader sees it."""
        return str(call_in(world, self.move_name, move) if self.move_name else move)

    # Checking answers.

    def reason_if_unsolvable(self, instance: PathInstance) -> str | None:
        """Why an instance has no solution, if the problem can tell that without a search."""
        if self.why_unsolvable is None:
            return None
        ends = as_array(instance.start), as_array(instance.goal)
        reason = call_in(instance.world, self.why_unsolvable, *ends)
        return str(reason) if reason else None

    def verify(self, instance: PathInstance, answer: Answer) -> bool | None:
        """Check a path. A claim that there is none is checked only if there is a `solvable`."""
        if answer.status is not Status.UNSOLVABLE:
            assert answer.solution is not None
            self.path_cost(instance, answer.solution)
            return True
        if self.solvable is None:
            return None
        if call_in(instance.world, self.solvable, instance.start, instance.goal):
            raise WrongAnswerError("it says unsolvable, but the goal can be reached")
        return True

    def path_cost(self, instance: PathInstance, solution: Sequence[int] | Array) -> float:
        """The cost of a path, by the verifier or else by replaying it. A wrong path is refused."""
        moves = np.asarray(solution, np.int64).tolist()
        if self.verifier:
            try:
                cost = call_in(instance.world, self.verifier, instance.start, instance.goal, moves)
            except PluginError:
                raise
            except InputError as fault:
                raise WrongAnswerError(str(fault)) from None
            if isinstance(cost, bool) or not isinstance(cost, numbers.Real):
                raise PluginError(
                    f"{place_of(self.verifier)}: {self.verifier.__name__} returned "
                    f"{reprlib.repr(cost)}, and not the path's cost"
                )
            return float(cost)
        states, costs = zip(*self.replay(instance, moves), strict=True)
        end = states[-1]
        at_goal = end == instance.goal
        if self.is_goal:
            at_goal = call_in(instance.world, self.is_goal, as_array(end), as_array(instance.goal))
        if not at_goal:
            raise WrongAnswerError(f"its moves end on {words(end)}, not on a goal")
        return math.fsum(costs)


@lru_cache(maxsize=64)
def _solved_in(definition: Definition, world: World) -> PathInstance:
    returned = call_in(world, definition.goal, world.size)
    try:
        goal = tuple(parse_integer(value, 0, _LARGEST_ELEMENT) for value in returned)
        if not 0 < len(goal) <= _LONGEST_STATE:
            raise InputError(f"it must have 1 to {_LONGEST_STATE:,} elements")
    except (InputError, TypeError) as error:
        place = f"{place_of(definition.goal)}: " if definition.plugin_digest else ""
        raise PluginError(
            f"{place}the goal of size {world.size}, {reprlib.repr(returned)}, "
            f"is not a valid state: {error}"
        ) from None
    weighted = definition.cost is not None and not world.unit_cost
    return PathInstance(definition.name, world, goal, goal, weighted)


@lru_cache(maxsize=64)
def _largest_in(definition: Definition, world: World) -> int:
    declared = call_in(world, definition.largest, world.size) if definition.largest else 0
    return max(parse_integer(declared, 0, _LARGEST_ELEMENT), *definition.solved_in(world).goal)


def call_in(world: World, function: Plain, *arguments: Any) -> Any:
    """Call one of a problem's functions. It gets the world too if its next argument is `world`."""
    if requires_argument(function, len(arguments), "world"):
        return call_plain(function, *arguments, world.argument)
    return call_plain(function, *arguments)


def as_array(state: State) -> Array:
    """A state as a problem's functions get it."""
    return read_only(np.array(state, np.int64))


def elements_of(written: str | Sequence[int]) -> State:
    """The numbers of a state, from text such as "2 0 1" or "[2, 0, 1]", or from a sequence."""
    if not isinstance(written, str):
        values = np.ravel(written).tolist()
        return tuple(parse_integer(value, 0, _LARGEST_ELEMENT) for value in values)
    found = re.findall(r"""[^\s,;\[\]()"']+""", written)
    if len(found) == 1 and re.fullmatch(r"0\d+", found[0]):
        raise InputError(f"put spaces between the numbers of the state {found[0]}")
    return tuple(parse_integer(word, 0, _LARGEST_ELEMENT) for word in found)
