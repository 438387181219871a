"""Turns a user's function into a generator of instances."""

import reprlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np

from boardsearch.base.errors import InputError, PluginError, blame, file_of, place_of
from boardsearch.core.components import Generator, Instance, Params
from boardsearch.core.registry import register
from boardsearch.jit.compiling import Function
from boardsearch.plugins.loading import Files, declaration
from boardsearch.runtime.helpers import prefer_helpers_of
from boardsearch.runtime.randomness import derive_seed
from boardsearch.runtime.seeding import generators_in, seeded

# These are keys of an instance set in a config, so a parameter of that name could not be set.
_SET_KEYS = (
    "problem",
    "generator",
    "sizes",
    "size",
    "count",
    "seed",
    "goal",
    "file",
    "boards",
    "cost",
    "first",
    "states",
)


@dataclass(frozen=True)
class GeneratorDecorator:
    """The decorator that a problem offers to users as `generator`."""

    scope: str  # the problem's scope in the registry
    arguments: tuple[str, ...]  # the names of a function's arguments before `rng`
    constants: Callable[[Any], tuple[Any, ...]]  # their values, given the solved instance
    # Given the solved instance and a start state: the instance with that start, checked.
    starting_at: Callable[[Any, Any], Instance]

    def __call__(self, *, files: Files = ()) -> Callable[[Function], Function]:
        """Declare a function that returns a start state, drawn with `rng`, a NumPy Generator.

        Further arguments that have defaults are parameters, by which a report can group.
        """

        def decorate(function: Function) -> Function:
            def make(solved: Instance, rng: np.random.Generator, **params: Any) -> Instance:
                try:
                    state = function(*self.constants(solved), rng, **params)
                except (Exception, SystemExit) as error:
                    raise blame(error, file_of(function), function.__name__) from None
                try:
                    return self.starting_at(solved, np.ravel(state).tolist())
                except (InputError, ValueError) as error:
                    raise PluginError(
                        f"{place_of(function)}: {function.__name__} returned "
                        f"{reprlib.repr(state)}: {error}"
                    ) from None

            fixed = (*self.arguments, "rng")
            declared = declaration(function, fixed, files, __name__, reserved=_SET_KEYS)
            register(self.scope, Generator(make=make, **declared), function)
            return function

        return decorate


def generated(
    generator: Generator, solved: Instance, seed: int, params: Params, first: int = 0
) -> Iterator[Instance]:
    """Yield instances from the index `first` on.

    Each depends only on the seed, the setting of `solved`, the parameters and its own index.
    """
    settings = tuple(f"{name}={value!r}" for name, value in sorted(params.items()))
    prefer_helpers_of(generator.functions)
    user_sources = generators_in(generator.functions)  # of random numbers
    for index in count(first):
        instance_seed = derive_seed(seed, solved.setting, settings, index)
        with seeded(instance_seed, user_sources):
            instance = generator.make(solved, np.random.default_rng(instance_seed), **params)
        yield instance
