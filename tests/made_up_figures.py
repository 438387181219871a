"""Figures of made-up runs."""

from dataclasses import replace

import numpy as np

from boardbench.config.figure_settings import FigureSettings
from boardbench.config.model import FigureRequest
from boardbench.figures.figure import drawn
from boardbench.figures.styles import style
from boardbench.report import kinds
from tests import made_up

COSTS = np.geomspace(0.002, 0.4, 12)


def three_sizes(names=("a", "b", "c"), failing=False, **columns):
    """Solvers on three sizes, each three times as costly as the one before it."""
    frames = []
    for side in (3, 4, 5):
        costs = {name: list(COSTS * side * 3.0**-at) for at, name in enumerate(reversed(names))}
        if failing and side == 5:
            costs[names[-1]] = [None] * len(COSTS)
        frames.append(
            made_up.runs(f"{side}x{side}", 100 * side, **{key: costs[key] for key in names})
        )
    defaults = {
        "expanded": lambda rows: (1e5 * rows.time).round(),
        "memory": lambda rows: 1e8 * rows.time,
        "instance": lambda rows: rows.instance_key,
    }
    return made_up.section(*frames, **defaults | columns)


def styles_of(section, first=0):
    return {key: style(name, at) for at, (key, name) in enumerate(section.names.items(), first)}


def figure_of(section, kind="line", **keys):
    return kinds.make_figure(section, FigureRequest(name="f", kind=kind, **keys))


def canvas_of(section, kind="line", settings=None, **keys):
    figure = figure_of(section, kind, **keys)
    return drawn(figure, styles_of(section), settings or FigureSettings())


def renamed(section, ending):
    """The section with a heuristic after each solver's name."""
    return replace(section, plain_names={key: f"{key}, {ending}" for key in section.solvers})
