"""Turns a user's function into a generator of instances."""

import reprlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import Any

import numpy as np

from boardsearch.base.errors import InputError, PluginError, place_of
from boardsearch.core.components import Generator, Instance, Parameter, Params
from boardsearch.core.registry import register
from boardsearch.jit.compiling import Function
from boardsearch.plugins.loading import (
    Files,
    call_plain,
    declaration,
    own_params,
    requires_argument,
)
from boardsearch.runtime.helpers import prefer_helpers_of
from boardsearch.runtime.randomness import derive_seed
from boardsearch.runtime.seeding import generators_in, seeded

# These are keys of an instance set in a config, so a parameter of that name could not be set.
SET_KEYS = (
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
    # Given the solved instance and what a function returned: the instance, checked.
    starting_at: Callable[[Any, Any], Instance]
    # The next two are set if the problem has worlds. The first gives a function's argument `world`.
    # The second gives the solved instance in a world that a function has returned.
    world_of: Callable[[Any], Any] | None = None
    solved_in: Callable[[Any], Instance] | None = None

    def __call__(
        self,
        *,
        world: Callable[..., Any] | None = None,
        parameters: Sequence[Parameter] = (),
        files: Files = (),
    ) -> Callable[[Function], Function]:
        """Declare a function that returns a start state, drawn with `rng`, a NumPy Generator.

        `world(world, rng)` draws the world in which the function then draws its instances. Further
        arguments that have defaults are parameters, by which a report can group.
        """

        def decorate(function: Function) -> Function:
            fixed = (*self.arguments, "rng")
            world_of = self.world_of
            takes_world = world_of and requires_argument(function, len(fixed), "world")

            def make(solved: Instance, rng: np.random.Generator, **params: Any) -> Instance:
                arguments = [*self.constants(solved), rng]
                if world_of and takes_world:
                    arguments.append(world_of(solved))
                return _drawn(function, arguments, params, partial(self.starting_at, solved))

            def make_world(solved: Instance, rng: np.random.Generator, **params: Any) -> Instance:
                assert world
                assert world_of
                assert self.solved_in
                return _drawn(world, [world_of(solved), rng], params, self.solved_in)

            if world and not world_of:
                raise PluginError(f"{place_of(function)}: {self.scope} has no worlds to generate")
            declared = declaration(
                function,
                (*fixed, "world") if takes_world else fixed,
                files,
                __name__,
                world,
                described=parameters,
                reserved=SET_KEYS,
            )
            generator = Generator(make=make, make_world=make_world if world else None, **declared)
            register(self.scope, generator, function)
            return function

        return decorate


def _drawn(
    function: Callable[..., Any],
    arguments: Sequence[object],
    params: Params,
    checked: Callable[[Any], Instance],
) -> Instance:
    """Call a generator's function, and make an instance of what it returns."""
    returned = call_plain(function, *arguments, **own_params(function, params))
    try:
        return checked(returned)
    except PluginError:
        raise
    except (InputError, ValueError) as error:
        raise PluginError(
            f"{place_of(function)}: {function.__name__} returned {reprlib.repr(returned)}: {error}"
        ) from None


def generated_world(
    generator: Generator, solved: Instance, seed: int, params: Params, index: int
) -> Instance:
    """The solved instance in one of a generator's worlds. It is seeded as instances are."""
    assert generator.make_world is not None
    return next(_seeded(generator.make_world, generator, solved, (seed, "world"), params, index))


def generated(
    generator: Generator, solved: Instance, seed: int, params: Params, first: int = 0
) -> Iterator[Instance]:
    """Yield instances from the index `first` on.

    Each depends only on the seed, the setting of `solved`, the parameters and its own index.
    """
    return _seeded(generator.make, generator, solved, seed, params, first)


def _seeded(
    make: Callable[..., Instance],
    generator: Generator,
    solved: Instance,
    seed: object,
    params: Params,
    first: int,
) -> Iterator[Instance]:
    settings = tuple(f"{name}={value!r}" for name, value in sorted(params.items()))
    prefer_helpers_of(generator.functions)
    user_sources = generators_in(generator.functions)  # of random numbers
    for index in count(first):
        instance_seed = derive_seed(seed, solved.setting, settings, index)
        with seeded(instance_seed, user_sources):
            instance = make(solved, np.random.default_rng(instance_seed), **params)
        yield instance
