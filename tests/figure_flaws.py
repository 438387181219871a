"""Finds what makes a drawn Matplotlib figure unfit to print."""

import re
from itertools import combinations

import numpy as np
from matplotlib.collections import PathCollection
from matplotlib.text import Annotation

MARGIN_LABELS = ("no\nanswer", "fail")
TICK = re.compile(r"−?\d{1,3}(\.\d+)?([kMGTPE%]| [µm]?s| [kMGT]?B)?")


def flaws(figure):
    """Each flaw, in words."""
    found = [*_legend_flaws(figure), *_text_flaws(figure)]
    for axes in figure.axes:
        if axes.get_aspect() == "auto" and axes.get_label() != "<colorbar>":  # not a board
            found += _plot_flaws(axes)
    return found


def _legend_flaws(figure):
    for legend in figure.legends:
        if len(legend.texts) < 2:
            yield "a legend has one entry"
        if (share := legend.get_window_extent().height / figure.bbox.height) > 0.2:
            yield f"the legend takes {share:.0%} of the height"


def _text_flaws(figure):
    texts = [*figure.texts, *(text for legend in figure.legends for text in legend.texts)]
    for axes in figure.axes:
        texts += [text for text in axes.texts if isinstance(text, Annotation)]
        if axes.axison:
            texts += [axes.title, axes.xaxis.label, axes.yaxis.label]
            texts += [*axes.get_xticklabels(), *axes.get_yticklabels()]
    texts = [text for text in texts if text.get_text()]
    boxes = {text: text.get_window_extent() for text in texts}
    page = figure.bbox.padded(1)
    for text, box in boxes.items():
        if not (page.contains(*box.min) and page.contains(*box.max)):
            yield f"{text.get_text()!r} is cut off"
        if text.get_fontsize() < 5.5:
            yield f"{text.get_text()!r} is too small"
    level = [text for text in texts if text.get_rotation() % 90 == 0]  # others' boxes are loose
    for one, other in combinations(level, 2):
        if boxes[one].overlaps(boxes[other]):
            yield f"{one.get_text()!r} covers {other.get_text()!r}"


def _plot_flaws(axes):
    all_dots = [dots for dots in axes.collections if isinstance(dots, PathCollection)]
    for dots in all_dots:
        places = dots.get_offset_transform().transform(np.asarray(dots.get_offsets()))
        places = places[np.isfinite(places).all(axis=1)]
        radius = np.sqrt(dots.get_sizes().max()) / 2 * axes.figure.dpi / 72
        if axes.bbox.padded(-radius).count_contains(places) < len(places):
            yield "a marker is clipped"
    data = [np.asarray(dots.get_offsets(), float) for dots in all_dots]
    # A level line runs from edge to edge.
    curves = [line for line in axes.lines if tuple(line.get_xdata()) != axes.get_xlim()]
    data += [line.get_xydata() for line in curves if not line.get_label().startswith("_")]
    for column, axis in enumerate((axes.xaxis, axes.yaxis)):
        ticks = axis.get_majorticklocs()
        values = np.concatenate([[], *(points[:, column] for points in data)])
        slack = 1e-9 * np.abs(values)
        if (values + slack < ticks.min()).any() or (values - slack > ticks.max()).any():
            yield f"a point is outside the ticks of {axis.axis_name}"
        for text in axis.get_major_formatter().format_ticks(ticks):
            is_number = re.fullmatch(r"[−\d.,e+⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+", text)
            if is_number and not TICK.fullmatch(text):
                yield f"the tick {text} has another notation"
    references = [line for line in axes.lines if line.get_color() == "0.35"]
    if len(references) > sum(isinstance(text, Annotation) for text in axes.texts):
        yield "a limit or a diagonal has no label"
