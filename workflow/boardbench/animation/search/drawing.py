"""Draws the scene of a search for a GIF. `drawing.js` draws the same on a page."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from PIL import Image, ImageDraw

from boardbench.animation.canvas import DARK, GONE, INK, PAPER, SCALE, Frame, font, shortened
from boardbench.animation.search.scene import CURRENT, FOUND, LAYERS, Cell, Change, Map, Scene, View
from boardbench.animation.search.tables import Table
from boardbench.animation.shapes import Picture, ink_on
from boardsearch.runtime.expansions import BACKWARD, FORWARD

# In pixels, before SCALE.
_TREE_WIDTH = 380
_TABLE_WIDTH = 270
_GAP = 12
_LEAST_HEIGHT = 330
_PICTURE_HEIGHT = 96
_MAP_HEIGHT = 270
_TREE_UNDER_MAP = 150
_LINE = 16
_NUMBER_WIDTH = 40
_WIDEST_STEP = 44  # between neighbouring nodes
_LARGEST_RADIUS = 12
_SMALLEST_RADIUS = 1.2
_SLIVER = 4  # half the height of a node in a crowded row, so that its colour still shows
_SMALLEST_LETTERS = 6.5

Tree = Mapping[int, Change]  # by node


@dataclass
class _Drawn:
    image: Image.Image
    own_colours: tuple[str, ...]


class _Disc(NamedTuple):
    x: float
    y: float
    radius: float
    half_height: float


def frames(scene: Scene) -> Iterator[Frame]:
    """The tree on the left, under the map if there is one. On the right, the state and tables."""
    if scene.map:
        picture = Picture([], scene.map.backdrop, (_TREE_WIDTH, _MAP_HEIGHT))
        tree_top = picture.image.height // SCALE + _GAP
        tables_top = 0
    else:
        picture = Picture(scene.shapes, scene.backdrop, (_TABLE_WIDTH, _PICTURE_HEIGHT))
        tree_top = 0
        tables_top = picture.image.height // SCALE + _GAP
    tables_height = max(sum(map(_height, view.tables)) for view in scene.views)
    height = max(_LEAST_HEIGHT, tables_top + tables_height, tree_top + _TREE_UNDER_MAP)
    size = SCALE * (_TREE_WIDTH + _GAP + _TABLE_WIDTH), SCALE * height
    colours = (GONE, DARK, FOUND, *LAYERS, *picture.own_colours)
    tree: dict[int, Change] = {}
    for view in scene.views:
        if view.clears:
            tree.clear()
        tree.update((change.node, change) for change in view.changes)
        image = Image.new("RGB", size, PAPER)
        if scene.map:
            drawn = _with_search(picture.image, scene.map, tree, view)
            image.paste(drawn, ((SCALE * _TREE_WIDTH - drawn.width) // 2, 0))
        else:
            drawn = picture.with_shapes(scene.shapes[shape] for shape in view.shapes).image
            image.paste(drawn, (SCALE * (_TREE_WIDTH + _GAP), 0))
        pen = ImageDraw.Draw(image)
        _draw_tree(pen, tree, view, _layout(tree, scene.sides, tree_top, height - tree_top))
        top = tables_top
        for table in view.tables:
            _draw_table(pen, table, top)
            top += _height(table)
        yield Frame(_Drawn(image, colours), view.caption)


def _layout(tree: Tree, sides: Sequence[int], top: int, height: int) -> dict[int, _Disc]:
    """A row for each depth, in which no edges cross. A backward tree grows up from the bottom."""
    children = defaultdict(list)
    for node in sorted(tree):
        children[tree[node].parent].append(node)
    rows: dict[int, list[list[int]]] = {FORWARD: [], BACKWARD: []}
    for side, own_rows in rows.items():
        row = [root for root in children[None] if sides[root] == side]
        while row:
            own_rows.append(row)
            row = [child for node in row for child in children[node]]
    down = min(_WIDEST_STEP, height / (len(rows[FORWARD]) + len(rows[BACKWARD])))
    discs = {}
    for side, own_rows in rows.items():
        for depth, row in enumerate(own_rows):
            from_edge = (depth + 0.5) * down
            y = top + (from_edge if side == FORWARD else height - from_edge)
            across = min(_WIDEST_STEP, _TREE_WIDTH / len(row))
            radius = max(_SMALLEST_RADIUS, min(_LARGEST_RADIUS, 0.46 * across, 0.42 * down))
            half_height = max(radius, min(_SLIVER, 0.3 * down))
            for place, node in enumerate(row):
                x = _TREE_WIDTH / 2 + (place + 0.5 - len(row) / 2) * across
                discs[node] = _Disc(SCALE * x, SCALE * y, SCALE * radius, SCALE * half_height)
    return discs


def _ancestors(tree: Tree, tip: int) -> list[int]:
    """A node, its parent, and so on."""
    path: dict[int, None] = {}
    node: int | None = tip
    while node is not None and node in tree and node not in path:
        path[node] = None
        node = tree[node].parent
    return list(path)


def _draw_tree(pen: ImageDraw.ImageDraw, tree: Tree, view: View, discs: dict[int, _Disc]) -> None:
    def draw_node(node: int, colour: str, least_radius: float = 0) -> None:
        x, y, radius, half_height = discs[node]
        radius = max(radius, SCALE * least_radius)
        half_height = max(half_height, radius)
        pen.ellipse((x - radius, y - half_height, x + radius, y + half_height), colour)
        label = tree[node].label
        size = round(radius * min(1.15, 3 / max(1, len(label))))
        if size >= SCALE * _SMALLEST_LETTERS:
            pen.text((x, y), label, ink_on(colour), font(size), anchor="mm")

    for node, disc in discs.items():
        parent = tree[node].parent
        if parent is not None:
            pen.line([discs[parent][:2], disc[:2]], GONE, SCALE if disc.radius > 5 * SCALE else 1)
    paths = [_ancestors(tree, tip) for tip in view.tips if tip in discs]
    for node in discs:
        draw_node(node, LAYERS[tree[node].layer])
    for path in paths:
        pen.line([discs[node][:2] for node in path], view.colour, 2 * SCALE)
        for node in path:
            draw_node(node, LAYERS[tree[node].layer] if view.colour == CURRENT else view.colour)
        draw_node(path[0], view.colour, least_radius=4)


def _with_search(backdrop: Image.Image, chart: Map, tree: Tree, view: View) -> Image.Image:
    """The map, with the cells of the tree's nodes coloured."""
    image = backdrop.copy()
    pen = ImageDraw.Draw(image)
    side = image.width / chart.backdrop.shape[1]
    inset = 1 if side >= 6 * SCALE else 0

    def middle(cell: Cell) -> tuple[float, float]:
        return (cell[0] + 0.5) * side, (cell[1] + 0.5) * side

    def dot(cell: Cell, radius: float, colour: str, outline: str) -> None:
        x, y = middle(cell)
        pen.ellipse((x - radius, y - radius, x + radius, y + radius), colour, outline, SCALE)

    for change in sorted(tree.values(), key=lambda change: change.layer):
        x, y = chart.cells[change.node]
        left, top, right, bottom = (round(edge * side) for edge in (x, y, x + 1, y + 1))
        box = left + inset, top + inset, max(left, right - 1 - inset), max(top, bottom - 1 - inset)
        pen.rectangle(box, LAYERS[change.layer])
    trail = view.trail or [
        chart.cells[node] for tip in view.tips for node in _ancestors(tree, tip)[::-1]
    ]
    pen.line([middle(cell) for cell in trail], view.colour, 2 * SCALE, joint="curve")
    radius = max(7 * SCALE, min(0.4 * side, _LARGEST_RADIUS * SCALE))
    for cell, letter in ((chart.start, "S"), (chart.goal, "G")):
        dot(cell, radius, PAPER, INK)
        pen.text(middle(cell), letter, INK, font(round(1.3 * radius)), anchor="mm")
    if view.colour == CURRENT:
        dot(trail[-1], 0.65 * radius, CURRENT, PAPER)
    return image


def _height(table: Table) -> int:
    return _LINE * (3 + len(table.rows)) + _GAP


def _draw_table(pen: ImageDraw.ImageDraw, table: Table, top: int) -> None:
    left = _TREE_WIDTH + _GAP

    def write(x: int, line: int, text: str, size: int, colour: str = INK, end: str = "l") -> None:
        room = _TABLE_WIDTH - x if end == "l" else _NUMBER_WIDTH
        place = SCALE * (left + x), SCALE * (top + (line + 0.5) * _LINE)
        fitting = shortened(text, SCALE * size, SCALE * room)
        pen.text(place, fitting, colour, font(SCALE * size), anchor=f"{end}m")

    write(0, 0, table.title, 12)
    write(0, 1, table.note, 10)
    for line, cells in enumerate([table.columns, *table.rows], start=2):
        is_marked = line - 3 == table.marked
        if is_marked or line == 2:
            y = top + line * _LINE
            box = SCALE * left, SCALE * y, SCALE * (left + _TABLE_WIDTH), SCALE * (y + _LINE) - 1
            pen.rectangle(box, CURRENT if is_marked else DARK)
        colour = PAPER if is_marked else INK
        *numbers, text = cells
        for column, number in enumerate(numbers, start=1):
            write(column * _NUMBER_WIDTH, line, number, 11, colour, end="r")
        write(len(numbers) * _NUMBER_WIDTH + _GAP, line, text, 11, colour)
