"""`search.problem`: a whole problem, from a few plain functions."""

import inspect
import re
import sys
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from boardsearch.base.errors import InputError, PluginError, unknown
from boardsearch.base.notation import parse_integer
from boardsearch.core.components import Generator, Heuristic, Parameter, title_from
from boardsearch.core.problem import Attempt, Problem, find_problem, plugin_problems, plugin_scope
from boardsearch.core.registry import ANY_DOMAIN, declaring_file, register
from boardsearch.files.reading import Record
from boardsearch.plugins.generators import SET_KEYS, GeneratorDecorator
from boardsearch.plugins.loading import (
    Files,
    keyword_defaults,
    parameter_of,
    plugin_digest_of,
)
from boardsearch.search.defining.abstraction import Abstraction
from boardsearch.search.defining.definition import Definition, Plain, elements_of
from boardsearch.search.defining.heuristics import ProblemHeuristics
from boardsearch.search.defining.pattern_database import pattern_database
from boardsearch.search.defining.reading import read_instances
from boardsearch.search.defining.rules import domain_in
from boardsearch.search.defining.trial import try_rules
from boardsearch.search.defining.world import Entry, PathInstance, World, words
from boardsearch.search.domain import Domain, Use
from boardsearch.search.heuristics import Zero, maximum

# An option of a problem is also a key of its instance sets, and an option of its commands.
_RESERVED = (
    *SET_KEYS,
    *("column", "worlds", "state", "algorithm", "heuristic", "param", "plugin", "trace"),
    *("animate", "json", "help", "options", "as_json", "solution", "id"),
    *("time_limit", "node_limit", "memory_limit", "trace_limit", "watch", "versus"),
)


@dataclass(frozen=True, eq=False, kw_only=True)
class DeclaredProblem(Definition):
    """What `search.problem` returns: the definition, with ways to add to it and to use it."""

    tried_worlds: set[World] = field(default_factory=set)

    @property
    def scope(self) -> str:
        """The key under which the registry keeps the problem's heuristics and generators."""
        return plugin_scope(self.name) if self.plugin_digest else self.name

    @property
    def heuristic(self) -> ProblemHeuristics:
        """Declares `function(state, goal)` as a heuristic."""
        return ProblemHeuristics(self, self.scope)

    @property
    def generator(self) -> GeneratorDecorator:
        """Declares `function(goal, rng)`, which returns a start state or a `search.Entry`."""
        return GeneratorDecorator(
            self.scope,
            ("goal",),
            lambda solved: (np.array(solved.goal),),
            self._generated,
            lambda solved: solved.world.argument,
            self.solved_in,
        )

    def parse(
        self,
        state: str | Sequence[int],
        size: object = None,
        goal: str | Sequence[int] | None = None,
        **options: object,
    ) -> PathInstance:
        """An instance from its start. The size is the state's length unless it is given."""
        solved = self.solved(len(elements_of(state)) if size is None else size, **options)
        return self.instance_of(Entry(state, goal), solved)

    def read(
        self,
        pattern: str | Path,
        size: int | None = None,
        goal: str | None = None,
        column: str | None = None,
        **options: object,
    ) -> list[Record[PathInstance]]:
        """The instances of a file or a glob."""
        reading = read_instances(self, pattern, size, goal, column, self.parse_options(options))
        return [Record(one.id, one.instance.instance, one.origin) for one in reading.warn()]

    def solved(self, size: object = None, **options: object) -> PathInstance:
        """The instance of a size that starts at its goal."""
        number = None if size is None else parse_integer(size, least=1)
        return self.solved_in(self.world_of(number, self.parse_options(options)))

    def parse_options(self, given: Mapping[str, object]) -> dict[str, Any]:
        """The checked values of the options that a user has given."""
        known = {option.name: option for option in self.options}
        values = {}
        for name, value in given.items():
            if name not in known:
                raise unknown(f"{self.name} option", name, known)
            try:
                values[name] = known[name].parse(value)
            except InputError as error:
                raise InputError(f"{name}: {error}") from None
        return values

    def domain(self, instance: PathInstance, use: Use) -> Domain:
        """The compiled rules of an instance's world, and its goal."""
        if self.plugin_digest and instance.world not in self.tried_worlds:
            try_rules(self, instance)
            self.tried_worlds.add(instance.world)
        domain = domain_in(self, instance.world, len(instance.goal), use)
        return domain._replace(goal=np.array(instance.goal, np.int64))

    def _generated(self, solved: PathInstance, returned: Any) -> PathInstance:
        entry = returned if isinstance(returned, Entry) else Entry(returned)
        if entry.world is not None:
            raise InputError("a generator's worlds must come from its option `world`")
        return self.instance_of(entry, solved)

    def random_walk(
        self, solved: PathInstance, rng: np.random.Generator, steps: int
    ) -> PathInstance:
        """The end of a random walk from the goal."""
        state = solved.goal
        for _ in range(steps):
            if moves := self.legal_moves(state, solved.world):
                state, _ = self.after(state, moves[rng.integers(len(moves))], solved.world)
        return self.instance_of(Entry(state), solved)


def problem(
    name: str,
    *,
    goal: Plain,
    moves: Plain,
    apply: Plain,
    cost: Plain | None = None,
    least_cost: float | Plain | None = None,
    is_goal: Plain | None = None,
    largest: Plain | None = None,
    dense: bool = False,
    reversible: bool = False,
    inverse: Plain | None = None,
    skip: Plain | None = None,
    abstraction: Abstraction | None = None,
    world: Plain | None = None,
    check: Plain | None = None,
    read: Plain | None = None,
    options: Sequence[Parameter] = (),
    why_unsolvable: Plain | None = None,
    verify: Plain | None = None,
    solvable: Plain | None = None,
    move_name: Plain | None = None,
    draw: Plain | None = None,
    backdrop: Plain | None = None,
    default_heuristic: str | Sequence[str] = "zero",
    default_generator: str | None = None,
    files: Files = (),
) -> DeclaredProblem:
    """Declare a problem whose states are arrays of non-negative integers, with integers as moves.

    `goal(size)` is the goal state, `moves(state)` lists the legal moves, and `apply(state, move)`
    makes one in place. docs/problems.md explains the rest.
    """
    file = declaring_file(moves)
    if not re.fullmatch(r"[a-z][a-z0-9_]*", name):
        raise PluginError(
            f"{file}: a problem cannot be called {name!r}; use small letters, digits and _"
        )
    _check_abstraction(abstraction, reversible and not is_goal, file)
    declared = DeclaredProblem(
        name=name,
        plugin_digest=plugin_digest_of(moves, files),
        options=_options(options, world, read),
        goal=goal,
        moves=moves,
        apply=apply,
        cost=cost,
        least_cost=least_cost,
        is_goal=is_goal,
        largest=largest,
        dense=dense,
        reversible=reversible,
        inverse=inverse,
        skip=skip,
        abstraction=abstraction,
        world=world,
        check=check,
        reader=read,
        why_unsolvable=why_unsolvable,
        verifier=verify,
        solvable=solvable,
        move_name=move_name,
        draw=draw,
        backdrop=backdrop,
        default_generator=default_generator,
    )
    component = _component(declared, default_heuristic)
    register(ANY_DOMAIN if declared.plugin_digest else name, component, moves)
    if declared.plugin_digest and name not in plugin_problems():
        raise PluginError(f"{file}: another file declares the problem {name!r}")
    _add_built_in(declared)
    return declared


def declared(name: str) -> DeclaredProblem:
    """A built-in domain, or a problem that an earlier file has declared, to add to or to use."""
    definition: DeclaredProblem | None = find_problem(name).definition
    if definition is None:
        raise InputError(f"{name} has decorators of its own: `from boardsearch import {name}`")
    return definition


def _check_abstraction(abstraction: object, can_search_backwards: bool, file: str) -> None:
    if abstraction is None:
        return
    if not isinstance(abstraction, Abstraction):
        raise PluginError(f"{file}: an abstraction is search.Values() or search.Elements()")
    if not can_search_backwards:
        raise PluginError(
            f"{file}: an abstraction needs reversible=True and no `is_goal`, since its tables are "
            "filled by a search from the goal"
        )
    if abstraction.renamable and abstraction.always:
        raise PluginError(f"{file}: values are not renamable if the rules look at some of them")


def _options(described: Sequence[Parameter], *functions: Plain | None) -> tuple[Parameter, ...]:
    """The arguments with defaults of these functions, as parameters."""
    known = {option.name: option for option in described}
    options = {}
    for function in filter(None, functions):
        for name, default in keyword_defaults(function).items():
            options[name] = known.get(name) or parameter_of(function, name, default, _RESERVED)
    return tuple(options.values())


def _component(declared: DeclaredProblem, default_heuristic: str | Sequence[str]) -> Problem:
    """The problem as the registry keeps it."""
    module = declared.moves.__module__
    about = inspect.getdoc(sys.modules.get(module)) or ""
    rules = declared.moves, declared.apply, declared.cost, declared.is_goal
    defaults = [default_heuristic] if isinstance(default_heuristic, str) else default_heuristic

    def why_no_pruning(instance: PathInstance) -> str | None:
        return (
            None if declared.skip else f"cannot prune {declared.name}, which has no moves to skip"
        )

    return Problem(
        name=declared.name,
        title=title_from(declared.name),
        description=about.partition("\n")[0] or f"The problem {declared.name}.",
        modules=(__name__,) if declared.plugin_digest else (__name__, module),
        plugin_digest=declared.plugin_digest,
        functions=tuple(filter(None, rules)),
        instance_type=PathInstance,
        verify=declared.verify,
        why_unsolvable=declared.reason_if_unsolvable,
        attempts=lambda instance: [Attempt("astar")],
        render=partial(_render, declared),
        setup_arguments=lambda setup, instance: declared.heuristic.setup_arguments(
            setup, False, instance
        ),
        path_length=lambda instance, solution: len(solution),
        domain=declared.domain,
        why_no_pruning=why_no_pruning,
        path_cost=declared.path_cost,
        reversible=declared.reversible and not declared.is_goal,
        default_heuristic=defaults[-1],
        preferred_heuristics=tuple(defaults[:-1]),
        maximum=maximum,
        definition=declared,
    )


def _add_built_in(declared: DeclaredProblem) -> None:
    """Register the heuristic `zero`, and `random_walk` and `pdb` if the problem allows them."""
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
        make=declared.random_walk,
        parameters=(Parameter("steps", 20, partial(parse_integer, most=10**6), "a walk's length"),),
    )
    register(declared.scope, zero, declared.moves)
    if declared.reversible:
        register(declared.scope, walk, declared.moves)
    if declared.abstraction:
        register(declared.scope, pattern_database(declared, declared.heuristic), declared.moves)


def _render(declared: DeclaredProblem, instance: PathInstance, solution: Sequence[int]) -> str:
    moves = " ".join(declared.name_of(move, instance.world) for move in solution) or "none"
    # No name is broken across two lines, so that `verify` can read the moves back.
    wrapped = textwrap.fill(f"Moves: {moves}", 88, break_long_words=False, break_on_hyphens=False)
    return f"{words(instance.start)}\n\n{wrapped}"
