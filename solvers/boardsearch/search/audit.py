"""Tests a heuristic against true distances, on any domain."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np

from boardsearch.core.components import Heuristic, Params, Prepared
from boardsearch.core.parameters import resolve_params
from boardsearch.core.problem import find_problem
from boardsearch.core.result import exceeds
from boardsearch.jit.compiling import Array, kernel, modules_of
from boardsearch.plugins.generators import generated
from boardsearch.runtime.driver import DEFAULT_SEED
from boardsearch.runtime.randomness import Stream
from boardsearch.runtime.run import unlimited_run
from boardsearch.search.counts import NodeCounts
from boardsearch.search.domain import Domain
from boardsearch.search.graph import Graph
from boardsearch.search.heuristics import Zero, evaluate_states
from boardsearch.search.state_table import StateTable

State = tuple[int, ...]
Heartbeat = Callable[[], None]  # called between blocks, so that a caller can tell a hang from work

_EDGE = np.dtype([("parent", "i8"), ("child", "i8"), ("cost", "f8")], align=True)
_BLOCK = 512  # states
_STARTS = 8  # from each generator
_MOST_EDGES = 1_000_000  # of an exploration, which is enough for every state of 8 pancakes
_OTHER_GOALS = 4
_FEW_EDGES = 50_000  # of the exploration around each of them


@dataclass(frozen=True)
class Sample:
    """States with their moves. The first few were expanded; the others are just their children."""

    states: Array
    edges: Array  # records of parent, child and cost
    distance: Array  # to a goal, of each expanded state; infinite where none is known
    exhaustive: bool  # whether it has every state from which a goal can be reached
    exact: bool = True  # if not, a distance is the cost of some path, and the best may be less


@dataclass(frozen=True)
class Overestimate:
    """A state on which h is more than the true distance."""

    board: State
    h: float
    distance: float


@dataclass(frozen=True)
class Jump:
    """A state with a neighbour whose h differs by more than the move costs."""

    board: State
    h: float
    distance: float
    neighbour: State
    neighbour_h: float


@dataclass(frozen=True)
class Audit:
    """What was found. Counterexamples are the nearest to a goal among the states tested."""

    states: int
    exhaustive: bool
    exact: bool
    zero_at_goal: bool
    admissible: bool
    consistent: bool
    overestimates: int
    counterexample: Overestimate | None
    inconsistency: Jump | None
    mean_ratio: float | None  # of h to the distance, over the states that are no goal
    compiled: bool

    def refutes(self, consistent: bool) -> bool:
        """Whether it refutes a claim to be admissible, or also consistent."""
        return not self.admissible or (consistent and not self.consistent)


def values_of(heuristic: Prepared, states: Array, heartbeat: Heartbeat = lambda: None) -> Array:
    """The heuristic's value for each state."""
    values = np.zeros(len(states))
    for first in range(0, len(states), _BLOCK):
        heartbeat()
        values[first : first + _BLOCK] = evaluate_states(heuristic, states[first : first + _BLOCK])
    return values


def judge(sample: Sample, h: Array, compiled: bool, reversible: bool) -> Audit:
    """Hold a heuristic's values on a sample against its distances and its moves."""
    distance = sample.distance
    (parent, child, cost) = (sample.edges[key] for key in _EDGE.names or ())
    known = np.isfinite(distance)
    own = h[: len(distance)]
    over = np.flatnonzero(exceeds(own, distance))
    # Where every move can be undone, a rise in h is a fall on the way back.
    rises = exceeds(h[child], h[parent] + cost) & reversible
    jumps = np.flatnonzero(exceeds(h[parent], h[child] + cost) | rises)

    def facts(index: int) -> tuple[State, float, float]:
        return tuple(sample.states[index].tolist()), plain(h[index]), plain(distance[index])

    counterexample = Overestimate(*facts(over[distance[over].argmin()])) if len(over) else None
    jump = None
    if len(jumps):
        change = abs(h[parent[jumps]] - h[child[jumps]])
        edge = jumps[np.lexsort((-change, parent[jumps], distance[parent[jumps]]))[0]]
        neighbour = tuple(sample.states[child[edge]].tolist())
        jump = Jump(*facts(parent[edge]), neighbour, plain(h[child[edge]]))
    zero_at_goal = bool((own[distance == 0] == 0).all())
    away = known & (distance > 0)
    return Audit(
        states=int(known.sum()),
        exhaustive=sample.exhaustive,
        exact=sample.exact,
        zero_at_goal=zero_at_goal,
        admissible=not len(over),
        consistent=zero_at_goal and not len(jumps) and not len(over),
        overestimates=len(over),
        counterexample=counterexample,
        inconsistency=jump,
        mean_ratio=float(np.mean(own[away] / distance[away])) if away.any() else None,
        compiled=compiled,
    )


def plain(value: float) -> float:
    """A number as Python's own, and an integer if it is whole."""
    return int(value) if float(value).is_integer() else float(value)


def audit_by_exploring(
    heuristic: Heuristic,
    params: Params,
    instance: Any,
    seed: int = DEFAULT_SEED,
    heartbeat: Heartbeat = lambda: None,
) -> Audit:
    """For a user's problem: test the states around the goal, and around some starts if need be."""
    problem = find_problem(instance.problem)
    solved = replace(instance, start=instance.goal)
    assert problem.domain is not None
    roots = [solved]
    if not problem.reversible:  # the way to the goal is then found only by going forwards
        roots.append(instance)
        for generator in problem.generators.values():
            defaults = resolve_params([generator], {})
            roots += islice(generated(generator, solved, seed, defaults), _STARTS)
    domain = problem.domain(solved)
    exact = problem.reversible and not instance.weighted
    prepared = heuristic.prepared(solved, params)
    sample = explore(domain, np.array([root.start for root in roots]), exact, heartbeat)
    if not problem.reversible:  # states that no root leads to may lead to a goal too
        sample = replace(sample, exhaustive=False)
    h = values_of(prepared, sample.states, heartbeat)
    return judge(sample, h, prepared.compiled, problem.reversible)


def audit_other_goals(
    heuristic: Heuristic,
    params: Params,
    instance: Any,
    seed: int = DEFAULT_SEED,
    heartbeat: Heartbeat = lambda: None,
) -> dict[State, Audit]:
    """Test a plug-in's claim of `any_goal`, by aiming it at a few states far from its goal.

    The result is empty if there is no claim to test, or if no search could rely on it.
    """
    problem = find_problem(instance.problem)
    claims = heuristic.plugin_digest and heuristic.any_goal and heuristic.admissible
    if not (claims and problem.reversible and problem.domain):
        return {}
    domain = problem.domain(instance)
    states, *_ = _explore(domain, np.array([instance.goal]), _until(_MOST_EDGES, lambda: None))
    far = states[len(states) // 2 :]
    chosen = islice(Stream("other goals", seed).shuffled(len(far)), _OTHER_GOALS)
    goals = [tuple(far[index].tolist()) for index in chosen]
    # Every set-up comes before the first heartbeat, as it may take long.
    aimed = {goal: heuristic.prepared(replace(instance, goal=goal), params) for goal in goals}
    audits = {}
    for goal, prepared in aimed.items():
        found, edges, goal_flags = _explore(domain, np.array([goal]), _until(_FEW_EDGES, heartbeat))
        is_root = np.arange(len(goal_flags)) == 0
        sample = _sample(found, edges, is_root, exact=not instance.weighted)
        h = values_of(prepared, sample.states, heartbeat)
        audits[goal] = judge(sample, h, prepared.compiled, reversible=True)
    return audits


def around(domain: Domain, states: Array, distance: Array, exhaustive: bool) -> Sample:
    """The sample of some distinct states whose distances are known."""
    found, edges, _ = _explore(domain, states, lambda expanded, edges: len(states) - expanded)
    return Sample(found, edges, distance, exhaustive)


def explore(domain: Domain, roots: Array, exact: bool, heartbeat: Heartbeat) -> Sample:
    """Search breadth-first from some states, and find distances within all that was expanded.

    `exact` says that this gives true distances even if the search is cut short.
    """
    states, edges, goals = _explore(domain, roots, _until(_MOST_EDGES, heartbeat))
    return _sample(states, edges, goals, exact)


def _until(most_edges: int, heartbeat: Heartbeat) -> Callable[[int, int], int]:
    """Tells `_explore` to go on, a block at a time, until it has so many edges."""

    def more(expanded: int, edges: int) -> int:
        heartbeat()
        return _BLOCK if edges < most_edges else 0

    return more


def _sample(states: Array, edges: Array, goals: Array, exact: bool) -> Sample:
    """An exploration, with the distance from each expanded state to the nearest of its goals."""
    from scipy.sparse import coo_array, csgraph  # slow to import, and most audits never need it

    inside = np.sort(edges[edges["child"] < len(goals)], order=["child", "parent", "cost"])
    # Of several moves between two states the cheapest counts; SciPy would add them up.
    _, cheapest = np.unique(inside["child"] * len(goals) + inside["parent"], return_index=True)
    parent, child, cost = (inside[key][cheapest] for key in _EDGE.names or ())
    backwards = coo_array((cost, (child.astype("i4"), parent.astype("i4"))), (len(goals),) * 2)
    distance = np.full(len(goals), np.inf)
    if goals.any():
        distance = csgraph.dijkstra(backwards, indices=np.flatnonzero(goals), min_only=True)
    exhaustive = len(goals) == len(states)
    return Sample(states, edges, distance, exhaustive, exact or exhaustive)


def _explore(
    domain: Domain, roots: Array, more: Callable[[int, int], int]
) -> tuple[Array, Array, Array]:
    """The states met, the edges, and for each expanded state whether it is a goal.

    States are expanded in the order in which they were met. `more` says how many come next, given
    how many states and edges there have been.
    """
    table = StateTable(len(domain.goal), domain.largest)
    table.run, graph = unlimited_run(), Graph(domain, Prepared(Zero()), table, NodeCounts())
    modules = modules_of(graph)
    roots = np.ascontiguousarray(roots, domain.goal.dtype)
    _add_all.compiled_with(modules)(graph, roots)
    edges = np.zeros(2**16, _EDGE)
    goals = np.zeros(0, np.bool_)
    expanded = 0
    listed = 0
    while count := min(more(expanded, listed), table.size - expanded):
        goals = np.append(goals[:expanded], np.zeros(count, np.bool_))
        expanded, listed = _list_edges.compiled_with(modules)(graph, goals, expanded, edges, listed)
        if expanded < len(goals):
            edges = np.concatenate([edges, edges])
    return table.states(slice(table.size)).astype(roots.dtype), edges[:listed], goals[:expanded]


@kernel
def _add_all(graph: Graph, states: Array) -> None:
    for row in range(len(states)):
        graph.add_root(states[row])


@kernel
def _list_edges(
    graph: Graph, goals: Array, first: int, edges: Array, listed: int
) -> tuple[int, int]:
    """Expand nodes until `goals` or `edges` is full. Returns how many of each there are."""
    for node in range(first, len(goals)):
        graph.list_neighbours(node)
        if listed + graph.degree > len(edges):
            return node, listed
        goals[node] = graph.rules.at_goal(graph.parent_state)
        for edge in graph.edges[: graph.degree]:
            row = edges[listed]
            row["parent"], row["child"], row["cost"] = node, edge["child"], edge["cost"]
            listed += 1
    return len(goals), listed
