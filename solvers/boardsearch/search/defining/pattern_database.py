"""The heuristic `pdb` of any problem with an abstraction (Culberson and Schaeffer, 1998).

A group's table has the distance from each abstract state to the abstract goal. The problem's own
rules are run on the abstract states to find those distances.
"""

import math
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from boardsearch.base.errors import InputError, PluginError, place_of
from boardsearch.cache.fingerprint import code_digest
from boardsearch.cache.tables import LookupTable, Progress, from_header, with_header
from boardsearch.core.components import Heuristic, Prepared
from boardsearch.core.problem import find_problem
from boardsearch.jit.compiling import Array, inlined, kernel, modules_of
from boardsearch.jit.views import read_only
from boardsearch.plugins import data_files
from boardsearch.plugins.heuristics import Estimator
from boardsearch.runtime.run import unlimited_run
from boardsearch.search.counts import NodeCounts
from boardsearch.search.defining.abstraction import Group
from boardsearch.search.defining.definition import Definition
from boardsearch.search.defining.heuristics import ProblemHeuristics
from boardsearch.search.defining.pattern_lookup import entry_of, in_rows, look_up_function, mask_for
from boardsearch.search.defining.patterns import Pattern, fit_pattern, parameters_of
from boardsearch.search.defining.rules import domain_in
from boardsearch.search.defining.trial import TrialStep, has_move, walk_from
from boardsearch.search.defining.world import PathInstance, World, words
from boardsearch.search.domain import Use
from boardsearch.search.graph import Graph
from boardsearch.search.heuristics import Zero
from boardsearch.search.state_table import StateTable

_BYTES_A_STATE = 100  # while a table is built


def pattern_database(definition: Definition, heuristics: ProblemHeuristics) -> Heuristic:
    """The heuristic of a problem that has an abstraction."""
    assert definition.abstraction is not None

    def tables(instance: PathInstance, **params: Any) -> list[LookupTable]:
        return [_table(definition, instance, _pattern(definition, instance, params))]

    def unsupported(instance: PathInstance, **params: Any) -> str | None:
        try:
            _pattern(definition, instance, params)
        except InputError as refusal:
            return str(refusal)
        return None

    def prepare(first: PathInstance, **params: Any) -> Prepared:
        first_pattern = _pattern(definition, first, params)
        first_distances = from_header(_table(definition, first, first_pattern).load())
        mask = mask_for(first_pattern.largest, len(first_pattern.goal))

        @cache
        def estimator_for(groups: int, is_added: bool) -> Estimator:
            return Estimator(look_up_function(mask, groups, is_added))

        def aimed(instance: PathInstance) -> Prepared:
            pattern = _pattern(definition, instance, params)
            distances = first_distances
            if pattern != first_pattern:
                distances = from_header(_table(definition, instance, pattern).load(keep=False))
            estimator = estimator_for(len(pattern.groups), pattern.is_added)
            constants = _weights(pattern, instance), distances
            return replace(heuristics.prepared(estimator, constants, instance), aimed=aimed)

        return aimed(first)

    return Heuristic(
        name="pdb",
        title="pattern database",
        description="The distance if only some parts of a state are told apart; read from tables.",
        modules=(__name__,),
        parameters=parameters_of(definition.abstraction),
        admissible=True,
        consistent=True,
        prepare=prepare,
        tables=tables,
        unsupported=unsupported,
    )


def _pattern(definition: Definition, instance: PathInstance, params: dict[str, Any]) -> Pattern:
    """An instance's pattern. If renaming turns the goal into the world's own, it is for that."""
    abstraction = definition.abstraction
    assert abstraction is not None
    goal = instance.goal
    usual = definition.solved_in(instance.world).goal
    if abstraction.renamable and len(set(goal)) == len(goal) and set(goal) == set(usual):
        goal = usual
    return fit_pattern(abstraction, goal, definition.largest_in(instance.world), **params)


def _weights(pattern: Pattern, instance: PathInstance) -> Array:
    """[group, element, value]: what the value adds there to the entry among all the tables."""
    all_weights = []
    first_entry = 0
    for group in pattern.groups:
        weights = pattern.abstraction.weights(pattern.goal, pattern.largest, group)
        if instance.goal != pattern.goal:  # each value acts as the one in its place in that goal
            weights[:, instance.goal] = weights[:, pattern.goal]
        weights[0] += first_entry
        first_entry += pattern.entries(group)
        all_weights.append(in_rows(weights, mask_for(pattern.largest, len(pattern.goal))))
    return read_only(np.array(all_weights))


def _table(definition: Definition, instance: PathInstance, pattern: Pattern) -> LookupTable:
    """The tables of all the groups, one after another."""
    entries = sum(map(pattern.entries, pattern.groups))
    states = max(map(pattern.states, pattern.groups))
    modules = find_problem(definition.name).modules
    source = data_files.source_digest(definition.plugin_digest), code_digest(*modules)
    return LookupTable(
        title=f"the pattern database of {definition.name} {instance.size}",
        build=_build,
        arguments=(definition.name, instance.world, pattern),
        size=8 * entries if instance.weighted else entries,
        build_memory=20 * entries + _BYTES_A_STATE * states,
        key=(definition.name, source, instance.world.key, pattern.goal, pattern.groups),
    )


def _build(name: str, world: World, pattern: Pattern, progress: Progress, threads: int) -> Array:
    definition: Definition = find_problem(name).definition
    parts = []
    with data_files.building_table(definition.moves, definition.plugin_digest):
        if definition.plugin_digest:
            _try_abstraction(definition, world, pattern)
        for group in pattern.groups:
            parts.append(_distances(definition, world, pattern, group))
            progress(len(parts) / len(pattern.groups))
    distances = np.concatenate(parts)
    for narrow in (np.uint8, np.uint16):
        if (
            distances.max() <= np.iinfo(narrow).max
            and (distances == distances.astype(narrow)).all()
        ):
            return with_header(distances.astype(narrow))
    return with_header(distances)


def _distances(definition: Definition, world: World, pattern: Pattern, group: Group) -> Array:
    """One group's table, by Dijkstra's algorithm from the abstract goal."""
    abstraction = pattern.abstraction
    goal = np.array(abstraction.abstract(pattern.goal, pattern.goal, group))
    domain = domain_in(definition, world, len(goal), Use.GRAPH)
    table = StateTable(len(goal), domain.largest, dense=domain.dense)
    table.run = unlimited_run()
    counts = NodeCounts()
    counts.start(table.run)
    graph = Graph(domain, Prepared(Zero()), table, counts)
    graph.start = graph.add_root(goal)
    graph.begin()
    weights = abstraction.weights(pattern.goal, pattern.largest, group)
    mask = mask_for(pattern.largest, len(pattern.goal))
    weights = in_rows(weights[list(abstraction.kept_elements(pattern.goal, group))], mask)
    # Where tables are added, a move that shifts only values that all tables have costs nothing.
    own_weights = weights.copy()
    own_weights[:, list(abstraction.always)] = 0
    has_free_moves = pattern.is_added and len(abstraction.always) > 0
    distances = np.full(pattern.entries(group), np.inf)
    fill = _fill.compiled_with(modules_of(graph))
    if not fill(graph, mask, weights, own_weights, has_free_moves, distances):
        raise PluginError(
            f"{place_of(definition.apply)}: a move changed which values a state has, "
            "so the abstraction of the problem cannot be search.Values"
        )
    # No path leads from the other entries' states, so any estimate is admissible for them.
    is_reached = np.isfinite(distances)
    distances[~is_reached] = distances[is_reached].max()
    return distances


@inlined
def _entry_of_node(graph: Graph, mask: int, weights: Array, node: int) -> int:
    return entry_of(weights, mask, graph.unpacked(node, graph.scratch))


@kernel
def _fill(
    graph: Graph,
    mask: int,
    weights: Array,
    own_weights: Array,
    has_free_moves: bool,
    distances: Array,
) -> bool:
    """Write the distance of each abstract state. Returns False if one has no entry."""
    frontier = graph.queue()
    frontier.push(graph.start)
    while not frontier.empty():
        node = frontier.pop()
        entry = _entry_of_node(graph, mask, weights, node)
        if entry >= len(distances):
            return False
        distances[entry] = min(distances[entry], graph.g(node))
        own_entry = _entry_of_node(graph, mask, own_weights, node) if has_free_moves else 0
        for child, move_cost in graph.expand(node):
            is_free = (
                has_free_moves and _entry_of_node(graph, mask, own_weights, child) == own_entry
            )
            cost = 0.0 if is_free else move_cost
            if graph.g(node) + cost < graph.g(child):
                graph.link(child, node, cost)
                frontier.push(child, graph.g(child))
    return True


def _try_abstraction(definition: Definition, world: World, pattern: Pattern) -> None:
    """Refuse an abstraction if a move of a short walk has no like among the abstract states."""
    abstraction = pattern.abstraction
    claim = f"{place_of(definition.apply)}: the abstraction of {definition.name} is wrong"
    for step in walk_from(definition, pattern.goal, world):
        move = f"the move {step.move} from {words(step.state)}"
        for group in pattern.groups:
            state = abstraction.abstract(step.state, pattern.goal, group)
            child = abstraction.abstract(step.child, pattern.goal, group)
            if state == child:
                continue
            moves = definition.legal_moves(state, world)
            successors = [definition.after(state, one, world) for one in moves]
            least = min((cost for to, cost in successors if to == child), default=math.inf)
            if least > step.cost or not has_move(
                definition, TrialStep(child, 0, state, least), world
            ):
                raise PluginError(
                    f"{claim}: like {move}, some move should lead from {words(state)} to "
                    f"{words(child)} at no greater cost, and another back"
                )
        if pattern.is_added and abstraction.count_shifted(step.state, step.child) > 1:
            raise PluginError(f"{claim}: it is additive, but {move} changes more than one part")
