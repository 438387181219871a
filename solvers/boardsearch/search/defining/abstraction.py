"""What a pattern database may forget of a state: some of its values, or some of its elements.

A group is the values or the elements that one table tells apart. Either way, a state's entry in the
table is a sum over its elements: `weights[0, state[0]] + weights[1, state[1]] + …`.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from boardsearch.jit.compiling import Array
from boardsearch.search.defining.world import State

Group = tuple[int, ...]


@dataclass(frozen=True, kw_only=True)
class Values:
    """Moves only rearrange the values of a state, and a table tells apart just some of them.

    `always` are values that every table tells apart, because the rules look at them. `additive`
    claims that no move shifts more than one of the other values. `renamable` claims that the rules
    look at no value at all, so that one table serves every goal.
    """

    always: Sequence[int] = ()
    additive: bool = False
    renamable: bool = False

    noun = "value"

    def items(self, goal: State) -> list[int]:
        """What a group may have."""
        return sorted(set(goal) - set(self.always))

    def abstract(self, state: State, goal: State, group: Group) -> State:
        """A state in which the least of the forgotten values replaces all of them."""
        forgotten = set(self.items(goal)) - set(group)
        return tuple(min(forgotten) if value in forgotten else value for value in state)

    def kept_elements(self, goal: State, group: Group) -> Sequence[int]:
        """The elements that an abstract state has."""
        return range(len(goal))

    def entries(self, goal: State, largest: int, group: Group) -> int:
        """The length of a group's table."""
        told_apart = len(group) + len(self.always)
        if self._are_single(goal, group):
            return int(len(goal) ** told_apart)
        return int((told_apart + 1) ** len(goal))

    def states(self, goal: State, largest: int, group: Group) -> int:
        """The most abstract states that there can be."""
        counts = [goal.count(value) for value in (*group, *self.always)]
        return math.perm(len(goal), sum(counts)) // math.prod(map(math.factorial, counts))

    def weights(self, goal: State, largest: int, group: Group) -> Array:
        """The digits of an entry are the values' places; or if a value repeats, the elements."""
        told_apart = (*group, *self.always)
        places = np.arange(len(goal))
        weights = np.zeros((len(goal), largest + 1), np.int64)
        # The first value is the highest digit. If it never moves, the entries in use lie together.
        for rank, value in enumerate(reversed(told_apart)):
            if self._are_single(goal, group):
                weights[:, value] = places * len(goal) ** rank
            else:
                weights[:, value] = (rank + 1) * (len(told_apart) + 1) ** places
        return weights

    def count_shifted(self, state: State, child: State) -> int:
        """How many different values a move shifts, beside those that every table tells apart."""
        shifted = {value for value, other in zip(state, child, strict=True) if value != other}
        return len(shifted.difference(self.always))

    def _are_single(self, goal: State, group: Group) -> bool:
        return all(goal.count(value) == 1 for value in (*group, *self.always))


@dataclass(frozen=True, kw_only=True)
class Elements:
    """The rules also work on a shorter state, which has just some of the elements, in their order.

    `additive` claims that no move changes more than one element.
    """

    additive: bool = False

    noun = "element"
    always = ()
    renamable = False

    def items(self, goal: State) -> list[int]:
        """What a group may have."""
        return list(range(len(goal)))

    def abstract(self, state: State, goal: State, group: Group) -> State:
        """The state of the group's elements."""
        return tuple(state[element] for element in group)

    def kept_elements(self, goal: State, group: Group) -> Sequence[int]:
        """The elements that an abstract state has."""
        return group

    def entries(self, goal: State, largest: int, group: Group) -> int:
        """The length of a group's table."""
        return int((largest + 1) ** len(group))

    def states(self, goal: State, largest: int, group: Group) -> int:
        """The most abstract states that there can be."""
        return self.entries(goal, largest, group)

    def weights(self, goal: State, largest: int, group: Group) -> Array:
        """The digits of an entry are the group's elements."""
        weights = np.zeros((len(goal), largest + 1), np.int64)
        for rank, element in enumerate(group):
            weights[element] = np.arange(largest + 1) * (largest + 1) ** rank
        return weights

    def count_shifted(self, state: State, child: State) -> int:
        """How many elements a move changes."""
        return sum(value != other for value, other in zip(state, child, strict=True))


Abstraction = Values | Elements
