"""Seeds the random numbers that a user's code draws, and tells whether it drew any.

The numbers may come from `random` and `numpy.random`, in Python or in compiled code; from a
generator object that the code keeps; or from a generator that the code makes without a seed.
"""

import gc
import random
import sys
import types
import weakref
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np

from boardsearch.cache.fingerprint import is_installed
from boardsearch.jit.generators import compiled_generators
from boardsearch.runtime.randomness import Stream, derive_seed

_MOST_OBJECTS = 10_000  # how many objects `generators_in` examines, breadth-first
_LARGEST_CONTAINER = 1000  # a container with more items is taken for data, and is not examined


class RandomSource(Protocol):
    """A generator of random numbers."""

    def seed(self, seed: int, /) -> None: ...

    def getstate(self) -> Any: ...

    def setstate(self, state: Any, /) -> None: ...


class _RandomState:
    """NumPy's older generator, or the module `numpy.random`, as a `RandomSource`."""

    def __init__(self, generator: Any) -> None:
        self._generator = generator

    def seed(self, seed: int) -> None:
        self._generator.seed(seed % 2**32)

    def getstate(self) -> Any:
        return _comparable(self._generator.get_state(legacy=False))

    def setstate(self, state: Any) -> None:
        self._generator.set_state(state)


class _Generator:
    """A NumPy Generator as a `RandomSource`. Its state includes the seeds for `spawn`."""

    def __init__(self, generator: np.random.Generator) -> None:
        self._bits: Any = generator.bit_generator

    def seed(self, seed: int) -> None:
        self._bits.__setstate__(type(self._bits)(seed).__getstate__())

    def getstate(self) -> Any:
        sequence = self._bits.seed_seq
        return _comparable(self._bits.state), sequence, getattr(sequence, "n_children_spawned", 0)

    def setstate(self, state: Any) -> None:
        self._bits.__setstate__(state[:2])


def _comparable(state: Any) -> Any:
    """A generator's state with its arrays turned into lists, so that == can compare two states."""
    if isinstance(state, dict):
        return {key: _comparable(value) for key, value in state.items()}
    return state.tolist() if isinstance(state, np.ndarray) else state


@dataclass
class Draws:
    """What the code in a `seeded` block did with random numbers."""

    drew: bool = False
    kept: list[object] = field(default_factory=list)  # what was passed to `keep`


_current = ContextVar[Draws | None]("draws", default=None)


@contextmanager
def seeded(seed: int, own: Sequence[RandomSource] = ()) -> Iterator[Draws]:
    """Seed the shared generators and the user's `own` for a block, then restore their states."""
    seeds: dict[RandomSource, int] = {random: seed, _RandomState(np.random): seed}
    seeds |= dict.fromkeys(compiled_generators(), seed % 2**32)
    seeds |= {source: derive_seed(seed, index) for index, source in enumerate(own)}
    draws = Draws()
    token = _current.set(draws)
    with restoring(seeds), _seeding_new_generators(seed, draws):
        for source, source_seed in seeds.items():
            source.seed(source_seed)
        states = [source.getstate() for source in seeds]
        try:
            yield draws
        finally:
            _current.reset(token)
            states_after = [source.getstate() for source in seeds]
            if states_after != states:
                draws.drew = True


@contextmanager
def restoring(sources: Iterable[RandomSource]) -> Iterator[None]:
    """After a block, restore the states that these generators had before it."""
    states = {source: source.getstate() for source in sources}
    try:
        yield
    finally:
        for source, state in states.items():
            source.setstate(state)


def keep(value: object) -> None:
    """Record a value that the user's code will use after this `seeded` block.

    The result of a `setup` is such a value. The driver looks for generator objects in it.
    """
    if draws := _current.get():
        draws.kept.append(value)


@contextmanager
def _seeding_new_generators(seed: int, draws: Draws) -> Iterator[None]:
    """Give `default_rng()` and `random.Random()` seeds, where they would ask the system for one."""
    seeds = Stream("new generators", seed)
    numpy_module: Any = np.random.bit_generator
    usual_bits = numpy_module.randbits
    usual_seed = random.Random.seed

    def next_seed(bits: int = 64) -> int:
        draws.drew = True
        return seeds.below(2**64)

    def seed_random(generator: random.Random, a: Any = None, version: int = 2) -> None:
        if a is None and not _called_by_the_standard_library():
            a = next_seed()
        usual_seed(generator, a, version)

    numpy_module.randbits = next_seed
    random.Random.seed = seed_random  # type: ignore[method-assign, assignment]
    try:
        yield
    finally:
        numpy_module.randbits = usual_bits
        random.Random.seed = usual_seed  # type: ignore[method-assign]


def _called_by_the_standard_library() -> bool:
    """Whether a `random.Random` is being made for a module such as `tempfile`."""
    frame: Any = sys._getframe(2)  # the caller of `seed_random`
    while frame.f_globals is vars(random):
        frame = frame.f_back
    return str(frame.f_globals.get("__name__")).partition(".")[0] in sys.stdlib_module_names


def generators_in(values: Iterable[object]) -> list[RandomSource]:
    """The random number generators that can be reached from some values.

    From a user's function, the search goes on to the variables that the function refers to.
    """
    # `from random import choice` names a method of a generator that `seeded` covers anyway.
    shared = [getattr(function, "__self__", None) for function in (random.random, np.random.random)]
    seen = {id(one): one for one in shared}  # keeps each object alive, so its id is not reused
    waiting = deque(values)
    found: list[RandomSource] = []
    while waiting and len(seen) < _MOST_OBJECTS:
        value = waiting.popleft()
        if id(value) in seen:
            continue
        seen[id(value)] = value
        if type(value) in weakref.ProxyTypes:  # any use of a proxy fails once its object is gone
            continue
        if isinstance(value, np.random.Generator):
            found.append(_Generator(value))
        elif isinstance(value, np.random.RandomState):
            found.append(_RandomState(value))
        elif isinstance(value, random.Random):
            if not isinstance(value, random.SystemRandom):  # SystemRandom has no state
                found.append(value)
        else:
            waiting.extend(_parts_of(value))
    return found


def _named_by(function: Callable[..., Any]) -> list[object]:
    """The values of the globals, closure variables and defaults that a user's function uses."""
    if is_installed(function.__code__.co_filename):
        return []
    codes = [function.__code__]
    for code in codes:  # the list grows during the loop, as nested functions are found
        codes.extend(one for one in code.co_consts if isinstance(one, types.CodeType))
    names = [name for code in codes for name in code.co_names if name in function.__globals__]
    named = [function.__globals__[name] for name in names]
    for cell in function.__closure__ or ():
        if cell != types.CellType():  # the cell is not empty
            named.append(cell.cell_contents)
    return [*named, function.__defaults__, function.__kwdefaults__]


def _parts_of(value: object) -> list[object]:
    """The objects that a value refers to. Installed packages and large containers give none."""
    if isinstance(value, types.FunctionType):
        return _named_by(value)
    if isinstance(value, types.ModuleType | type):
        module = sys.modules.get(value.__module__) if isinstance(value, type) else value
        file = getattr(module, "__file__", None)
        if not file or is_installed(file):
            return []
        return [part for name, part in vars(value).items() if name != "__builtins__"]
    if isinstance(value, dict | list | tuple | set) and len(value) > _LARGEST_CONTAINER:
        return []
    return gc.get_referents(value)
