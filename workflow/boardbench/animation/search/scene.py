"""What each frame of a search shows. A frame has the search just as a node is chosen."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from boardbench.animation.canvas import INK, WRONG, KeyEntry
from boardbench.animation.search.tables import Table, open_lists, passes_and_moves, short
from boardbench.animation.shapes import Scenery
from boardsearch.core.result import exceeds
from boardsearch.jit.compiling import Array
from boardsearch.runtime.expansions import (
    BACKWARD,
    FORWARD,
    Expansion,
    Node,
    NodeStatus,
    Snapshot,
    State,
)
from boardsearch.search.defining.drawing import Shape

Cell = tuple[int, int]  # x and y

CURRENT = INK
FOUND = WRONG
_DROPPED = "#C3CAD3"
# From Okabe and Ito's palette. Where a map has several nodes in a cell, the last colour wins.
_COLOURS = {
    (FORWARD, NodeStatus.DROPPED): _DROPPED,
    (BACKWARD, NodeStatus.DROPPED): _DROPPED,
    (FORWARD, NodeStatus.OPEN): "#F2B134",
    (BACKWARD, NodeStatus.OPEN): "#4FC3A1",
    (FORWARD, NodeStatus.CLOSED): "#56B4E9",
    (BACKWARD, NodeStatus.CLOSED): "#CC79A7",
}
LAYERS = tuple(dict.fromkeys(_COLOURS.values()))
_WHOLE_MAP = 48  # cells a side; of a larger map, only the part around the search is shown
_MAP_MARGIN = 6  # cells


class Recording(NamedTuple):
    """A watched search, with at least one expansion."""

    expansions: Sequence[Expansion]  # each with its snapshot
    last_snapshot: Snapshot
    weight: float
    path: Sequence[State]  # the states of the solution, if there is one
    is_cut: bool


class Change(NamedTuple):
    """A node that is new to the tree, or has changed. Nodes are numbered as they first appear."""

    node: int
    parent: int | None
    layer: int  # the place of its colour in LAYERS
    label: str


class View(NamedTuple):
    """One frame."""

    caption: str
    clears: bool  # whether the tree starts anew
    changes: Sequence[Change]
    tips: Sequence[int]  # the nodes whose paths from the root stand out
    colour: str  # of those paths
    shapes: Sequence[int]  # the picture of the current state, as places in `Scene.shapes`
    trail: Sequence[Cell]  # the solution, on a map
    tables: Sequence[Table]


class Map(NamedTuple):
    """The part of a backdrop that is shown, for a problem whose states are places on it."""

    backdrop: Array
    cells: Sequence[Cell]  # [node]
    start: Cell
    goal: Cell


@dataclass(frozen=True)
class Scene:
    """The animation of one search."""

    views: Sequence[View]
    sides: Sequence[int]  # [node]
    shapes: Sequence[Shape]
    backdrop: Array | None  # behind the shapes
    map: Map | None  # if there is one, it takes the place of the shapes
    key: Sequence[KeyEntry]


def scenes_of(recordings: Sequence[Recording], scenery: Scenery, goal: State) -> list[Scene]:
    """The scenes of some searches of one instance. Their maps all show the same part."""
    trees = [_Tree(_without_refuted_thresholds(recording)) for recording in recordings]
    states = {goal, *(state for tree in trees for state in tree.states)}
    states.update(state for recording in recordings for state in recording.path)
    cells = _cells(states, scenery)
    if cells is None or scenery.backdrop is None:
        return [_scene(tree, scenery, goal, None) for tree in trees]
    part, left, top = _part_around(cells.values(), scenery.backdrop)
    moved = {state: (x - left, y - top) for state, (x, y) in cells.items()}
    return [_scene(tree, scenery._replace(backdrop=part), goal, moved) for tree in trees]


def _without_refuted_thresholds(recording: Recording) -> Recording:
    """Drop all thresholds if a pass went beyond its own, as they follow the rule of IDA*."""
    is_refuted = any(
        before.pass_number == after.pass_number
        and exceeds(after.threshold or 0, before.threshold or 0)
        for before, after in pairwise(recording.expansions)
    )
    if not is_refuted:
        return recording

    def not_cut_off(nodes: Sequence[Node]) -> list[Node]:
        return [
            node._replace(status=NodeStatus.OPEN) if node.status is NodeStatus.DROPPED else node
            for node in nodes
        ]

    expansions = []
    for expansion in recording.expansions:
        assert expansion.snapshot is not None
        changed, queues, children = expansion.snapshot
        snapshot = Snapshot(not_cut_off(changed), queues, not_cut_off(children))
        expansions.append(expansion._replace(key=None, threshold=None, snapshot=snapshot))
    return recording._replace(expansions=expansions)


class _Tree:
    """The nodes of a recording, numbered from 0 across both sides, and their changes."""

    def __init__(self, recording: Recording) -> None:
        self.recording = recording
        expansions = recording.expansions
        self.snapshots = [one.snapshot for one in expansions if one.snapshot]
        self.snapshots.append(recording.last_snapshot)
        # Only a position has expanded its root by the time of its first snapshot.
        self.is_depth_first = self.snapshots[0].changed[0].status is NodeStatus.CLOSED
        self.states: list[State] = []
        self.sides: list[int] = []
        self.changes: list[list[Change]] = []
        self.clears: list[bool] = []
        self._numbers: dict[tuple[int, int], int] = {}
        self._parents: dict[int, int | None] = {}
        for index, snapshot in enumerate(self.snapshots):
            is_at_root = index < len(expansions) and expansions[index].node.parent is None
            self._add(snapshot.changed, clears=self.is_depth_first and is_at_root)

    def _add(self, changed: Sequence[Node], clears: bool) -> None:
        for node in changed:
            if (node.side, node.number) not in self._numbers:
                self._numbers[node.side, node.number] = len(self.states)
                self.states.append(node.state)
                self.sides.append(node.side)
        changes = []
        for node in changed:
            # A parent is unknown only if it was unlinked before any snapshot had it.
            parent = self._numbers.get((node.side, node.parent or 0), self.number(node))
            layer = LAYERS.index(_COLOURS[node.side, node.status])
            label = "" if node.f is None else short(round(node.f, 1))
            changes.append(
                Change(self.number(node), None if node.parent is None else parent, layer, label)
            )
        if clears:
            self._parents.clear()
        self._parents.update((change.node, change.parent) for change in changes)
        self.changes.append(changes)
        self.clears.append(clears)

    def number(self, node: Node) -> int:
        """A node's number in the scene."""
        return self._numbers[node.side, node.number]

    def ends_of(self, path: Sequence[State]) -> list[int]:
        """For each side, the last node of the final tree that lies on a path."""
        nodes = {
            (self.sides[node], parent, self.states[node]): node
            for node, parent in self._parents.items()
        }
        ends = []
        for side, states in ((FORWARD, path), (BACKWARD, path[::-1])):
            node = None
            for state in states:
                if (side, node, state) not in nodes:
                    break
                node = nodes[side, node, state]
            if node is not None:
                ends.append(node)
        return ends


def _scene(tree: _Tree, scenery: Scenery, goal: State, cells: dict[State, Cell] | None) -> Scene:
    recording = tree.recording
    expansions = recording.expansions
    make_tables = passes_and_moves if tree.is_depth_first else open_lists
    tables = list(make_tables(expansions, tree.snapshots, recording.weight))
    has_two_sides = BACKWARD in tree.sides
    shapes: dict[Shape, int] = {}

    def picture(state: State) -> list[int]:
        if cells:
            return []
        return [shapes.setdefault(shape, len(shapes)) for shape in scenery.shapes(state)]

    views = [
        View(
            _caption(expansion, has_two_sides),
            tree.clears[index],
            tree.changes[index],
            [tree.number(expansion.node)],
            CURRENT,
            picture(expansion.node.state),
            [],
            tables[index],
        )
        for index, expansion in enumerate(expansions)
    ]
    path = recording.path
    ends = tree.ends_of(path)
    last = View(
        _last_caption(recording),
        False,
        # The goal has left the open list unexpanded, but it is not to be shown as dropped.
        [_as_open(change) if change.node in ends else change for change in tree.changes[-1]],
        ends,
        FOUND,
        picture(path[-1] if path else expansions[-1].node.state),
        [cells[state] for state in path] if cells else [],
        tables[-1],
    )
    views.append(last)
    key = _key(views, tree.is_depth_first, has_two_sides)
    chart = None
    if cells and scenery.backdrop is not None:
        places = [cells[state] for state in tree.states]
        chart = Map(scenery.backdrop, places, places[0], cells[goal])
        key += [KeyEntry(INK, "start", "S"), KeyEntry(INK, "goal", "G")]
    key += scenery.key(shapes)
    backdrop = None if chart else scenery.backdrop
    return Scene(views, tree.sides, list(shapes), backdrop, chart, key)


def _as_open(change: Change) -> Change:
    return change._replace(layer=LAYERS.index(_COLOURS[FORWARD, NodeStatus.OPEN]))


def _caption(expansion: Expansion, has_two_sides: bool) -> str:
    node = expansion.node
    where = ""
    if has_two_sides:
        where = " from the goal" if node.side == BACKWARD else " from the start"
    if expansion.threshold is not None:
        where = f" within the threshold {short(expansion.threshold)}"
    return f"Expanding{where}: g = {short(node.g)}, h = {short(node.h)}, f = {short(node.f)}"


def _last_caption(recording: Recording) -> str:
    if recording.is_cut and recording.path:
        return "The search went on from here, and found the solution later"
    if recording.is_cut:
        return "The search went on from here"
    return "The path that was found" if recording.path else "The search has ended"


def _key(views: Sequence[View], is_depth_first: bool, has_two_sides: bool) -> list[KeyEntry]:
    def entry(side: int, status: NodeStatus, meaning: str) -> KeyEntry:
        return KeyEntry(_COLOURS[side, status], meaning, "●")

    if is_depth_first:
        key = [
            entry(FORWARD, NodeStatus.OPEN, "generated"),
            entry(FORWARD, NodeStatus.CLOSED, "expanded in this pass"),
        ]
    elif has_two_sides:
        key = [
            entry(FORWARD, NodeStatus.OPEN, "open from the start"),
            entry(FORWARD, NodeStatus.CLOSED, "closed from the start"),
            entry(BACKWARD, NodeStatus.OPEN, "open from the goal"),
            entry(BACKWARD, NodeStatus.CLOSED, "closed from the goal"),
        ]
    else:
        key = [entry(FORWARD, NodeStatus.OPEN, "open"), entry(FORWARD, NodeStatus.CLOSED, "closed")]
    layers = {change.layer for view in views for change in view.changes}
    if LAYERS.index(_DROPPED) in layers:
        meaning = "cut off" if is_depth_first else "dropped"
        key.append(entry(FORWARD, NodeStatus.DROPPED, meaning))
    return [
        *key,
        KeyEntry(CURRENT, "current", "●"),
        KeyEntry(FOUND, "solution", "●"),
        KeyEntry(INK, "= g + h, in each node", "f"),
    ]


def _cells(states: Iterable[State], scenery: Scenery) -> dict[State, Cell] | None:
    """The cell of each state, if each leaves one mark on a backdrop, as a cell of a grid does."""
    if scenery.backdrop is None:
        return None
    height, width, _ = scenery.backdrop.shape
    cells = {}
    for state in states:
        marks = [shape for shape in scenery.shapes(state) if shape.stays]
        if len(marks) != 1:
            return None
        x = math.floor(marks[0].x + marks[0].width / 2)
        y = math.floor(marks[0].y + marks[0].height / 2)
        if not (0 <= x < width and 0 <= y < height):
            return None
        cells[state] = x, y
    return cells


def _part_around(cells: Iterable[Cell], backdrop: Array) -> tuple[Array, int, int]:
    """The part of a backdrop to show, and the x and y of its top left corner."""
    if max(backdrop.shape) <= _WHOLE_MAP:
        return backdrop, 0, 0
    xs, ys = zip(*cells, strict=True)
    left = max(0, min(xs) - _MAP_MARGIN)
    top = max(0, min(ys) - _MAP_MARGIN)
    return backdrop[top : max(ys) + _MAP_MARGIN + 1, left : max(xs) + _MAP_MARGIN + 1], left, top
