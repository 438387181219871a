"""A world, and an instance in it: a start and a goal."""

import base64
import io
import json
import keyword
from collections import namedtuple
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any, ClassVar

import numpy as np

from boardsearch.base.errors import InputError
from boardsearch.base.notation import parse_integer
from boardsearch.cache.hashing import checksum, digest
from boardsearch.core.displayed import Displayed
from boardsearch.plugins.callbacks import as_argument

State = tuple[int, ...]


class World:
    """What many instances share and no search changes: a size, and any data such as a map.

    `data` are numbers and NumPy arrays of numbers. A problem's functions get them, and `size`, as
    the fields of their argument `world`. `name` tells worlds apart in the results. `shape` is
    (rows, columns), for a world that is a board. `unit_cost` says that every move costs 1 here,
    although the problem has a `cost`.
    """

    def __init__(
        self,
        size: int,
        *,
        name: str | None = None,
        shape: tuple[int, int] | None = None,
        unit_cost: bool = False,
        **data: Any,
    ) -> None:
        self.size = parse_integer(size, least=1)
        self.name = None if name is None else str(name)
        self.shape = None if shape is None else (int(shape[0]), int(shape[1]))
        self.unit_cost = bool(unit_cost)
        self.data = {field: _checked(field, value) for field, value in data.items()}
        self.is_plain = not (self.data or self.shape or self.unit_cost)  # a size and no more
        contents = {field: _described(value) for field, value in self.data.items()}
        self.key = digest(self.size, self.shape, self.unit_cost, contents)

    def __repr__(self) -> str:
        return f"World({self.size}, name={self.name!r}, key={self.key!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, World) and self.key == other.key and self.name == other.name

    def __hash__(self) -> int:
        return hash(self.key)

    def __reduce__(self) -> tuple[Any, ...]:
        return World.from_text, (self.text,)

    def named(self, name: str) -> "World":
        """The same world under another name."""
        return World(self.size, name=name, shape=self.shape, unit_cost=self.unit_cost, **self.data)

    @cached_property
    def argument(self) -> Any:
        """The world as a problem's functions get it: a named tuple."""
        return _tuple_type("size", *self.data)(self.size, *self.data.values())

    @cached_property
    def text(self) -> str:
        """The whole world as JSON, from which `from_text` makes it again."""
        file = io.BytesIO()
        np.savez_compressed(file, *self.data.values())
        packed = base64.b64encode(file.getvalue()).decode()
        return json.dumps([self.size, self.name, self.shape, self.unit_cost, [*self.data], packed])

    @staticmethod
    def from_text(text: str) -> "World":
        """The world whose `text` this is."""
        size, name, shape, unit_cost, fields, packed = json.loads(text)
        with np.load(io.BytesIO(base64.b64decode(packed)), allow_pickle=False) as arrays:
            data = {field: arrays[f"arr_{index}"] for index, field in enumerate(fields)}
        return World(size, name=name, shape=shape, unit_cost=unit_cost, **data)


def _checked(field: str, value: Any) -> Any:
    """One of a world's data, as a Python number or as a read-only array of its own."""
    if field.startswith("_") or keyword.iskeyword(field):
        raise InputError(f"a world cannot have a field called {field!r}")
    array = np.array(value)
    if array.dtype.kind not in "biuf":
        raise InputError(f"a world's {field!r} must be a number, or an array of numbers")
    return as_argument(array) if array.ndim else array.item()


def _described(value: Any) -> object:
    if isinstance(value, np.ndarray):
        return value.dtype.str, value.shape, checksum(value.tobytes())
    return repr(value)


@cache
def _tuple_type(*fields: str) -> Any:
    return namedtuple("World", fields)


@dataclass(frozen=True, slots=True, repr=False)
class PathInstance(Displayed):
    """An instance of a problem that `search.problem` has defined."""

    problem: str
    world: World
    start: State
    goal: State
    weighted: bool = False

    task: ClassVar[None] = None

    @property
    def size(self) -> int:
        """The world's size."""
        return self.world.size

    @property
    def rows(self) -> int | None:
        """None unless the world is a board."""
        return self.world.shape[0] if self.world.shape else None

    @property
    def cols(self) -> int | None:
        """None unless the world is a board."""
        return self.world.shape[1] if self.world.shape else None

    @property
    def setting(self) -> tuple[object, State]:
        """The world and the goal."""
        return self._world_key, self.goal

    @property
    def identity(self) -> tuple[object, ...]:
        """Equal for equal instances."""
        return self._world_key, self.start, self.goal

    @property
    def _world_key(self) -> int | str:
        return self.world.size if self.world.is_plain else self.world.key

    def unweighted(self) -> "PathInstance":
        """The same instance, since its heuristics estimate only the problem's own costs."""
        return self

    def reversed(self) -> "PathInstance":
        """The instance with its start and goal swapped."""
        return replace(self, start=self.goal, goal=self.start)


@dataclass(frozen=True)
class Entry:
    """An instance as a problem's reader or generator gives it. Only `start` is needed."""

    start: str | Sequence[int]
    goal: str | Sequence[int] | None = None  # by default the set's goal, or else the world's
    world: World | None = None  # by default the set's world
    id: str | int | None = None
    optimal_cost: str | float | None = None  # as text, its decimals show how exact it is
    line: int | None = None  # of the file, counted from 1


def words(state: Sequence[int]) -> str:
    """A state or a solution as text."""
    return " ".join(map(str, state))
