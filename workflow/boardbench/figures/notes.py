"""Moves each short text in a plot to where it covers the least."""

from itertools import product

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.transforms import Bbox

from boardbench.figures.labels import text_width
from boardbench.figures.sheet import Note, Sheet

_DIRECTIONS = ((1, 1), (-1, 1), (1, -1), (-1, -1), (1, 0), (0, 1), (-1, 0), (0, -1))
_DISTANCES = (2.5, 4.5)  # points from the anchor to the text
_MARKER_RADIUS = 3.0


def place_notes(sheet: Sheet) -> None:
    """Place the notes of a canvas whose layout is final."""
    taken: list[Bbox] = []
    for note in sheet.marks.notes:
        taken.append(_place(note, taken, sheet.canvas.dpi / 72))


def _place(note: Note, taken: list[Bbox], pixels: float) -> Bbox:
    """Move a note to the first of its best places, and return its box. `pixels` is per point."""
    axes = note.text.axes
    assert isinstance(axes, Axes)
    font = float(note.text.get_fontsize())
    half = np.array([text_width(note.text.get_text(), font), font]) / 2
    markers = _markers(axes)
    lines = [line.get_transform().transform_path(line.get_path()) for line in axes.lines]
    frame = axes.bbox.padded(pixels)
    places = []
    for anchor, distance, direction in product(note.anchors, _DISTANCES, _DIRECTIONS):
        offset = np.multiply(direction, half + distance)
        centre = axes.transData.transform(anchor) + offset * pixels
        box = Bbox([centre - half * pixels, centre + half * pixels])
        # What is worst to cover comes first.
        covered = (
            not (frame.contains(*box.min) and frame.contains(*box.max)),
            box.count_overlaps(taken),
            box.padded(_MARKER_RADIUS * pixels).count_contains(markers),
            sum(line.intersects_bbox(box, filled=False) for line in lines),
        )
        places.append((covered, anchor, offset, box))
        if not any(covered):
            break
    _, anchor, offset, box = min(places, key=lambda place: place[0])
    note.text.xy = anchor
    note.text.set_position((offset[0], offset[1]))
    return box


def _markers(axes: Axes) -> np.ndarray:
    """The positions of a plot's markers, in pixels."""
    found = [np.empty((0, 2))]
    for dots in axes.collections:
        if isinstance(dots, PathCollection):
            found.append(dots.get_offset_transform().transform(np.asarray(dots.get_offsets())))
    return np.concatenate(found)
