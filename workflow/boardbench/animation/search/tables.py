"""The tables beside a search tree: a graph's open lists, or a position's passes and moves."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from boardsearch.base.notation import format_count
from boardsearch.runtime.expansions import (
    BACKWARD,
    FORWARD,
    Expansion,
    Node,
    NodeStatus,
    Queued,
    QueueView,
    Snapshot,
)
from boardsearch.search.defining.world import words
from boardsearch.search.watching.graphs import BEST_KEPT

_PASSES_SHOWN = 4
_MOVES_SHOWN = 7
_LONGEST_STATE = 24  # elements
_LIST_NAMES = {FORWARD: "Open from the start", BACKWARD: "Open from the goal"}


class Table(NamedTuple):
    """The last column is text, and the others are numbers."""

    title: str
    note: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    marked: int | None  # the row of the current node or pass


def short(number: float | None) -> str:
    """A number to two decimals, or a dash for an h that the algorithm has not asked for."""
    return "–" if number is None else f"{round(number, 2) + 0:.9g}"


def _cells(node: Node, *more: str) -> list[str]:
    state = words(node.state[:_LONGEST_STATE])
    if len(node.state) > _LONGEST_STATE:
        state += " …"
    return [short(node.g), short(node.h), short(node.f), *more, state]


class _OpenList(NamedTuple):
    """One side's open list in one frame."""

    side: int
    queue: int | None  # its place in the snapshot; None if the order is not a queue's
    view: QueueView | None
    rows: Sequence[tuple[Node, Queued | None]]
    has_current: bool
    open_nodes: int
    queues: int  # how many the side has


def open_lists(
    expansions: Sequence[Expansion], snapshots: Sequence[Snapshot], weight: float
) -> Iterator[list[Table]]:
    """For each snapshot, the open list of each side, with the node to be expanded at its head."""
    frames = list(_list_frames(expansions, snapshots))
    by_queue = defaultdict(list)  # the two sides share a rule, which needs the keys of both
    for lists in frames:
        for one in lists:
            by_queue[one.queue].append(one)
    orders = {queue: _order(lists, weight) for queue, lists in by_queue.items()}
    for lists in frames:
        yield [_table(one, *orders[one.queue], len(lists) > 1) for one in lists]


def _list_frames(
    expansions: Sequence[Expansion], snapshots: Sequence[Snapshot]
) -> Iterator[list[_OpenList]]:
    sides = sorted({node.side for node in snapshots[0].changed})
    most_rows = BEST_KEPT // len(sides)
    sources = _sources(expansions, snapshots)
    shown: dict[int, int] = {}  # for each side, the queue that it took a node from last
    nodes: dict[int, dict[int, Node]] = {side: {} for side in sides}
    open_nodes: dict[int, dict[int, Node]] = {side: {} for side in sides}
    for index, snapshot in enumerate(snapshots):
        for node in snapshot.changed:
            nodes[node.side][node.number] = node
            open_nodes[node.side].pop(node.number, None)
            if node.status is NodeStatus.OPEN:
                open_nodes[node.side][node.number] = node
        current = expansions[index].node if index < len(expansions) else None
        if current and sources:
            shown[current.side] = sources[index]
        lists = []
        for side in sides:
            own = current if current and current.side == side else None
            views = _views(snapshot, side)
            rows: list[tuple[Node, Queued | None]]
            if sources and views:
                queue = shown.get(side, 0)
                view = views[queue]
                entries = [view.chosen, *view.best] if view.chosen else view.best
                rows = [(nodes[side][one.node], one) for one in entries if one.node in nodes[side]]
            else:
                queue = None
                view = None
                rows = [(node, None) for node in _by_f(open_nodes[side].values(), own, most_rows)]
            size = len(open_nodes[side])
            has_current = own is not None
            lists.append(
                _OpenList(side, queue, view, rows[:most_rows], has_current, size, len(views))
            )
        yield lists


def _views(snapshot: Snapshot, side: int) -> list[QueueView]:
    return [view for view in snapshot.queues if view.side == side]


def _sources(expansions: Sequence[Expansion], snapshots: Sequence[Snapshot]) -> list[int] | None:
    """For each expansion, the queue whose first node it took. None if some took no queue's first.

    If the node was first in several queues, the algorithm's is the one that is passed over least
    often in the whole search, on either side, and then the one that was made first.
    """
    passed_over = Counter[int]()
    candidates = []
    for expansion, snapshot in zip(expansions, snapshots, strict=False):
        first_in = []
        for queue, view in enumerate(_views(snapshot, expansion.node.side)):
            if view.chosen and view.best and view.best[0] < view.chosen:
                passed_over[queue] += 1
            elif view.chosen:
                first_in.append(queue)
        if not first_in:
            return None
        candidates.append(first_in)
    return [min(first_in, key=passed_over.__getitem__) for first_in in candidates]


def _by_f(nodes: Iterable[Node], current: Node | None, most: int) -> list[Node]:
    def rank(node: Node) -> tuple[bool, float]:
        is_current = current is not None and node.number == current.number
        return not is_current, node.g + (node.h or 0)

    return heapq.nsmallest(most, nodes, rank)


def _order(lists: Sequence[_OpenList], weight: float) -> tuple[str, bool]:
    """In words, the order that fits all of a queue's keys, and whether those need a column."""
    view = lists[0].view
    if view is None:
        return "Sorted here by f; the algorithm keeps its own order.", False
    # Many algorithms push the root with no key, since it has no rival.
    rows = [(node, entry) for one in lists for node, entry in one.rows if entry and node.g > 0]
    if rows and all(entry.key == entry.tie == 0 for _, entry in rows):
        return "Last in, first out." if view.newest_first else "First in, first out.", False
    formulas: Mapping[tuple[str, bool], Callable[[float, float], float]] = {
        ("Lowest f = g + h first.", False): lambda g, h: g + h,
        (f"Lowest key = g + {weight:g} × h first, not lowest f.", True): lambda g, h: (
            g + weight * h
        ),
        ("Lowest h first; g and f do not decide.", False): lambda g, h: h,
        ("Lowest g first; h and f do not decide.", False): lambda g, h: g,
    }
    for order, formula in formulas.items():
        if rows and all(
            math.isclose(entry.key, formula(node.g, node.h or 0), abs_tol=1e-6)
            for node, entry in rows
        ):
            return order
    return "Lowest key first, by the algorithm's own formula.", True


def _table(one: _OpenList, note: str, has_keys: bool, has_two_sides: bool) -> Table:
    name = _LIST_NAMES[one.side] if has_two_sides else "Open list"
    title = f"{name}: {format_count(one.open_nodes, 'node')}"
    if one.view:
        queued = one.view.size + (one.view.chosen is not None)
        if queued < one.open_nodes:
            title += f", {queued:,} in this queue"
        if one.queues > 1:
            note = f"One of {one.queues} queues. {note}"
    columns = ["g", "h", "f", "key", "state"] if has_keys else ["g", "h", "f", "state"]
    rows = [
        _cells(node, short(entry.key)) if has_keys and entry else _cells(node)
        for node, entry in one.rows
    ]
    return Table(title, note, columns, rows, 0 if one.has_current else None)


def passes_and_moves(
    expansions: Sequence[Expansion], snapshots: Sequence[Snapshot], weight: float
) -> Iterator[list[Table]]:
    """For each snapshot of a depth-first search: its passes so far, and the current children."""
    has_thresholds = expansions[0].threshold is not None
    has_keys = has_thresholds and weight != 1
    if not has_thresholds:
        title, note, limit = "Passes", "A pass begins at the start.", "top f"
    elif has_keys:
        title, note, limit = "Thresholds", f"On key = g + {weight:g} × h, not on f.", "limit"
    else:
        title, note, limit = "Thresholds", "Each is the lowest f that was cut off before.", "limit"
    columns = ["pass", limit, "expanded"]
    highest: dict[int, float] = defaultdict(float)
    expanded = Counter[int]()

    def passes(is_going: bool) -> Table:
        latest = list(expanded)[-_PASSES_SHOWN:]
        rows = [[str(one), short(highest[one]), f"{expanded[one]:,}"] for one in latest]
        return Table(title, note, columns, rows, len(rows) - 1 if is_going else None)

    for expansion, snapshot in zip(expansions, snapshots, strict=False):
        number = expansion.pass_number
        expanded[number] += 1
        highest[number] = expansion.threshold or max(highest[number], expansion.node.f or 0)
        yield [passes(is_going=True), _children(snapshot.children, weight if has_keys else None)]
    yield [passes(is_going=False)]


def _children(children: Sequence[Node], weight: float | None) -> Table:
    """The children of the current node. With a `weight`, their keys are shown too."""
    rows = []
    for child in children[:_MOVES_SHOWN]:
        if weight is None:
            cells = _cells(child)
        else:
            cells = _cells(child, short(None if child.h is None else child.g + weight * child.h))
        if child.status is NodeStatus.DROPPED:
            cells[-1] = f"✕ {cells[-1]}"
        rows.append(cells)
    cut_off = sum(child.status is NodeStatus.DROPPED for child in children)
    title = "1 child" if len(children) == 1 else f"{len(children):,} children"
    if cut_off:
        title += f", {cut_off:,} cut off (✕)"
    columns = ["g", "h", "f", "state"] if weight is None else ["g", "h", "f", "key", "state"]
    return Table(title, "A depth-first search has no open list.", columns, rows, None)
