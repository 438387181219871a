"""Tests a heuristic against true distances, on any domain."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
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
from boardsearch.search.domain import Domain, Use
from boardsearch.search.graph import Graph
from boardsearch.search.heuristics import Zero, evaluate_states
from boardsearch.search.state_table import StateTable

State = tuple[int, ...]

_EDGE = np.dtype([("parent", "i8"), ("child", "i8"), ("cost", "f8")], align=True)
_BLOCK = 512  # states
_STARTS = 8  # instances taken from each generator
_MOST_EDGES = 1_000_000  # in one exploration, which is enough for every state of 8 pancakes
_MOST_ELEMENTS = 16_000_000  # in the states of one exploration
_OTHER_GOALS = 4  # on which a claim of `any_goal` is tested
_FEW_EDGES = 50_000  # in the exploration around each of those goals


@dataclass(frozen=True)
class AuditSettings:
    """How an audit is made."""

    seed: int = DEFAULT_SEED
    # Called when the heuristic is set up, so that a caller can limit the rest of the audit.
    start_clock: Callable[[], None] = lambda: None
    # Whether to stop at the first block of states with an overestimate. The findings are then only
    # `admissible` and `counterexample`.
    until_refuted: bool = False


USUAL = AuditSettings()


@dataclass(frozen=True)
class Sample:
    """States and their moves. The expanded states come first; the rest are their successors."""

    states: Array
    edges: Array  # records of parent, child and cost
    distance: Array  # from each expanded state to a goal; infinite where no path is known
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
    """The findings on a heuristic. Each counterexample is the one nearest to a goal."""

    states: int
    exhaustive: bool
    exact: bool
    zero_at_goal: bool
    admissible: bool
    consistent: bool
    overestimates: int
    counterexample: Overestimate | None
    inconsistency: Jump | None
    mean_ratio: float | None  # the mean of h / distance, over the states that are not goals
    compiled: bool

    def refutes(self, consistent: bool) -> bool:
        """Whether the audit refutes a claim of admissibility, or if `consistent` of consistency."""
        return not self.admissible or (consistent and not self.consistent)


def values_of(heuristic: Prepared, states: Array, ceilings: Array | None = None) -> Array:
    """The heuristic's value for each state.

    `ceilings` has a bound for each of the first states. The values after the first block that
    exceeds one are NaN.
    """
    values = np.full(len(states), np.nan)
    for first in range(0, len(states), _BLOCK):
        block = slice(first, first + _BLOCK)
        values[block] = evaluate_states(heuristic, states[block])
        if ceilings is not None and exceeds(values[: len(ceilings)][block], ceilings[block]).any():
            break
    return values


def estimates_on(sample: Sample, heuristic: Prepared, settings: AuditSettings) -> Array:
    """The heuristic's values on a sample's states, as far as the audit needs them."""
    ceilings = sample.distance if settings.until_refuted else None
    return values_of(heuristic, sample.states, ceilings)


def judge(sample: Sample, h: Array, compiled: bool, reversible: bool) -> Audit:
    """Compare a heuristic's values on a sample with the sample's distances and move costs."""
    distance = sample.distance
    expanded_h = h[: len(distance)]
    overestimated = np.flatnonzero(exceeds(expanded_h, distance))
    jumps = _inconsistent_edges(sample, h, reversible)
    admissible = len(overestimated) == 0
    zero_at_goal = bool((expanded_h[distance == 0] == 0).all())
    known = np.isfinite(distance)
    away_from_goal = known & (distance > 0)
    mean_ratio = None
    if away_from_goal.any():
        mean_ratio = float(np.mean(expanded_h[away_from_goal] / distance[away_from_goal]))
    return Audit(
        states=int(known.sum()),
        exhaustive=sample.exhaustive,
        exact=sample.exact,
        zero_at_goal=zero_at_goal,
        admissible=admissible,
        consistent=admissible and zero_at_goal and len(jumps) == 0,
        overestimates=len(overestimated),
        counterexample=_nearest_overestimate(sample, h, overestimated),
        inconsistency=_nearest_jump(sample, h, jumps),
        mean_ratio=mean_ratio,
        compiled=compiled,
    )


def _inconsistent_edges(sample: Sample, h: Array, reversible: bool) -> Array:
    """The edges along which h falls by more than the move costs."""
    parent_h = h[sample.edges["parent"]]
    child_h = h[sample.edges["child"]]
    cost = sample.edges["cost"]
    is_inconsistent = exceeds(parent_h, child_h + cost)
    if reversible:  # where every move can be undone, a rise in h is a fall on the way back
        is_inconsistent |= exceeds(child_h, parent_h + cost)
    edges: Array = sample.edges[is_inconsistent]
    return edges


def _nearest_overestimate(sample: Sample, h: Array, overestimated: Array) -> Overestimate | None:
    """Of the states with these indices, the one nearest to a goal."""
    if len(overestimated) == 0:
        return None
    index = overestimated[sample.distance[overestimated].argmin()]
    return Overestimate(_state(sample, index), plain(h[index]), plain(sample.distance[index]))


def _nearest_jump(sample: Sample, h: Array, jumps: Array) -> Jump | None:
    """Of these edges, the one whose parent is nearest to a goal.

    Ties go to the first parent in the sample, and then to the greatest change in h.
    """
    if len(jumps) == 0:
        return None
    parents = jumps["parent"]
    children = jumps["child"]
    change = abs(h[parents] - h[children])
    first = np.lexsort((-change, parents, sample.distance[parents]))[0]  # the last key sorts first
    parent = parents[first]
    child = children[first]
    return Jump(
        board=_state(sample, parent),
        h=plain(h[parent]),
        distance=plain(sample.distance[parent]),
        neighbour=_state(sample, child),
        neighbour_h=plain(h[child]),
    )


def _state(sample: Sample, index: int) -> State:
    return tuple(sample.states[index].tolist())


def plain(value: float) -> float:
    """A NumPy number as a Python float, or as an int if it has no fraction."""
    return int(value) if float(value).is_integer() else float(value)


def audit_by_exploring(
    heuristic: Heuristic,
    params: Params,
    instance: Any,
    settings: AuditSettings = USUAL,
) -> Audit:
    """Test the states around the goal, and around some starts if need be."""
    problem = find_problem(instance.problem)
    solved = replace(instance, start=instance.goal)
    assert problem.domain is not None
    roots = [solved]
    if not problem.reversible:  # a path to the goal can then be found only by going forwards
        roots.append(instance)
        for generator in problem.generators.values():
            defaults = resolve_params([generator], {})
            roots += islice(generated(generator, solved, settings.seed, defaults), _STARTS)
    domain = problem.domain(solved, Use.GRAPH)
    exact = problem.reversible and not instance.weighted
    prepared = heuristic.prepared(solved, params)
    settings.start_clock()
    sample = explore(domain, np.array([root.start for root in roots]), exact)
    if not problem.reversible:  # states that no root leads to may lead to a goal too
        sample = replace(sample, exhaustive=False)
    h = estimates_on(sample, prepared, settings)
    return judge(sample, h, prepared.compiled, problem.reversible)


def audit_other_goals(
    heuristic: Heuristic,
    params: Params,
    instance: Any,
    settings: AuditSettings = USUAL,
) -> dict[State, Audit]:
    """Test a plug-in's claim of `any_goal`, by aiming it at a few states far from its goal.

    The result is empty if there is no claim to test, or if no search could rely on it.
    """
    problem = find_problem(instance.problem)
    has_plugin = heuristic.plugin_digest or problem.plugin_digest
    claims = has_plugin and heuristic.any_goal and heuristic.admissible
    if not (claims and problem.reversible and problem.domain):
        return {}
    domain = problem.domain(instance, Use.GRAPH)
    states, *_ = _explore(domain, np.array([instance.goal]), _until(_most_edges(domain)))
    far = states[len(states) // 2 :]  # the states are in breadth-first order
    chosen = islice(Stream("other goals", settings.seed).shuffled(len(far)), _OTHER_GOALS)
    goals = [tuple(far[index].tolist()) for index in chosen]
    aim = heuristic.prepared(instance, params).aimed or partial(heuristic.prepared, params=params)
    aimed = {goal: aim(replace(instance, goal=goal)) for goal in goals}
    settings.start_clock()
    audits = {}
    for goal, prepared in aimed.items():
        found, edges, goal_flags = _explore(domain, np.array([goal]), _until(_FEW_EDGES))
        is_root = np.arange(len(goal_flags)) == 0
        sample = _sample(found, edges, is_root, exact=not instance.weighted)
        h = estimates_on(sample, prepared, settings)
        audits[goal] = judge(sample, h, prepared.compiled, reversible=True)
    return audits


def around(domain: Domain, states: Array, distance: Array, exhaustive: bool) -> Sample:
    """A sample that expands exactly these states, which are distinct and have known distances."""
    found, edges, _ = _explore(domain, states, lambda expanded, edges: len(states) - expanded)
    return Sample(found, edges, distance, exhaustive)


def explore(domain: Domain, roots: Array, exact: bool) -> Sample:
    """Search breadth-first from some states, and find distances along paths of expanded states.

    `exact` says that this gives true distances even if the search is cut short.
    """
    states, edges, goals = _explore(domain, roots, _until(_most_edges(domain)))
    return _sample(states, edges, goals, exact)


def _most_edges(domain: Domain) -> int:
    return min(_MOST_EDGES, _MOST_ELEMENTS // len(domain.goal))


def _until(most_edges: int) -> Callable[[int, int], int]:
    """A `more` for `_explore` that goes on, a block at a time, until there are `most_edges`."""
    return lambda expanded, edges: _BLOCK if edges < most_edges else 0


def _sample(states: Array, edges: Array, goals: Array, exact: bool) -> Sample:
    """A sample from an exploration, with the distance from each expanded state to the nearest goal.

    `goals` says for each expanded state whether it is a goal.
    """
    from scipy.sparse import coo_array, csgraph  # slow to import, and most audits never need it

    expanded = len(goals)
    inside = edges[edges["child"] < expanded]
    inside = inside[inside["cost"].argsort(kind="stable")]
    # Of several moves between two states the cheapest counts; SciPy would add them up.
    _, first_of_pair = np.unique(inside["child"] * expanded + inside["parent"], return_index=True)
    cost = inside["cost"][first_of_pair]
    child = inside["child"][first_of_pair].astype("i4")
    parent = inside["parent"][first_of_pair].astype("i4")
    backwards = coo_array((cost, (child, parent)), (expanded, expanded))
    distance = np.full(expanded, np.inf)
    if goals.any():
        distance = csgraph.dijkstra(backwards, indices=np.flatnonzero(goals), min_only=True)
    exhaustive = expanded == len(states)
    return Sample(states, edges, distance, exhaustive, exact or exhaustive)


def _explore(
    domain: Domain, roots: Array, more: Callable[[int, int], int]
) -> tuple[Array, Array, Array]:
    """The states met, the edges, and for each expanded state whether it is a goal.

    States are expanded in the order in which they were met. `more(expanded, edges)` says how many
    to expand next, given the numbers of expanded states and of edges so far.
    """
    table = StateTable(len(domain.goal), domain.largest)
    table.run = unlimited_run()
    graph = Graph(domain, Prepared(Zero()), table, NodeCounts())
    modules = modules_of(graph)
    roots = np.ascontiguousarray(roots, domain.goal.dtype)
    _add_all.compiled_with(modules)(graph, roots)
    edges = np.zeros(2**16, _EDGE)
    goals = np.zeros(0, np.bool_)
    expanded = 0
    listed = 0
    while True:
        count = min(more(expanded, listed), table.size - expanded)
        if count == 0:
            break
        goals = np.append(goals[:expanded], np.zeros(count, np.bool_))
        expanded, listed = _list_edges.compiled_with(modules)(graph, goals, expanded, edges, listed)
        if expanded < len(goals):  # `edges` is full
            edges = np.concatenate([edges, edges])
    states = table.states(slice(table.size)).astype(roots.dtype)
    return states, edges[:listed], goals[:expanded]


@kernel
def _add_all(graph: Graph, states: Array) -> None:
    for row in range(len(states)):
        graph.add_root(states[row])


@kernel
def _list_edges(
    graph: Graph, goals: Array, first: int, edges: Array, listed: int
) -> tuple[int, int]:
    """Expand nodes from `first` on, until `goals` or `edges` is full.

    Returns the total numbers of expanded nodes and of listed edges.
    """
    for node in range(first, len(goals)):
        graph.list_neighbours(node)
        if listed + graph.degree > len(edges):
            return node, listed
        goals[node] = graph.rules.at_goal(graph.parent_state, graph.goal_state)
        for edge in graph.edges[: graph.degree]:
            row = edges[listed]
            child = edge["child"]
            cost = edge["cost"]
            row["parent"] = node
            row["child"] = child
            row["cost"] = cost
            listed += 1
    return len(goals), listed
