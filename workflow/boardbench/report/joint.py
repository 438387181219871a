"""The tables and figures that show all of an experiment's problems together."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from boardbench.config.model import FigureRequest, Request, TableRequest
from boardbench.figures.figure import Figure
from boardbench.figures.panels import panel_figure
from boardbench.figures.styles import style
from boardbench.presentation.naming import setting, titles
from boardbench.presentation.section import NothingToShowError, Section
from boardbench.presentation.table import Table
from boardbench.presentation.wording import listed, problem_title
from boardbench.report import kinds
from boardbench.report.pivot import pivot_table

Asked = TypeVar("Asked", bound=Request)


def joint_table(sections: Sequence[Section], requests: Sequence[TableRequest]) -> Table:
    """A table with `problem` among its rows or columns. Each section has its own request."""
    request = requests[0]
    parts, note = _named_alike(_narrowed(sections, requests), "heuristic" in request.axes)
    table = pivot_table(parts, request)
    return replace(table, title=request.title or table.title, caption=note + table.caption)


def joint_figure(sections: Sequence[Section], requests: Sequence[FigureRequest]) -> Figure:
    """A figure with a panel for each problem that has data for it."""
    request = requests[0]
    parts, note = _named_alike(
        _narrowed(sections, requests), "heuristic" in (request.x, request.hue)
    )
    names = list(dict.fromkeys(name for part in parts for name in part.names.values()))
    panels = {}
    lacks = []
    for part, own in zip(parts, requests, strict=True):
        styles = {key: style(name, names.index(name)) for key, name in part.names.items()}
        try:
            panels[problem_title(part.problem)] = kinds.make_figure(part, own), styles
        except NothingToShowError as lack:
            lacks.append(lack)
            note += f"{problem_title(part.problem)} has no panel: {lack}. "
    if not panels:
        raise lacks[0]
    figure = panel_figure(panels)
    return replace(figure, title=request.title or figure.title, caption=note + figure.caption)


def _named_alike(sections: Sequence[Section], keeps_heuristics: bool) -> tuple[list[Section], str]:
    """The sections, with names that match across the problems, and a note on what they omit.

    Where all of a problem's solvers have one heuristic, or one value of a parameter that other
    problems lack, that belongs to the problem and not to the solver's name.
    """
    shared = set.intersection(*map(_parameters, sections))
    renamed = []
    notes = []
    for section in sections:
        infos = section.solvers.values()
        omitted = {}
        for name in _parameters(section) - shared:
            values = {setting(info.params[name]) for info in infos if name in info.params}
            if len(values) == 1:
                omitted[name] = values.pop()
        has_one = len({info.heuristic for info in infos if info.heuristic}) == 1
        solvers = {}
        details: dict[str, None] = {}
        for key, info in section.solvers.items():
            title = info.title
            if has_one and info.heuristic and not keeps_heuristics:
                title, _, heuristic = title.partition(", ")
                details[re.sub(r" \{[\w.]+\}", "", heuristic)] = None
            details |= {f"{name} {omitted[name]}": None for name in info.changed if name in omitted}
            params = {name: value for name, value in info.params.items() if name not in omitted}
            solvers[key] = replace(info, title=title, params=params)
        old = titles(section.solvers)
        new = titles(solvers)
        names = section.plain_names
        names = {key: new[key] if names[key] == old[key] else names[key] for key in solvers}
        renamed.append(replace(section, solvers=solvers, plain_names=names))
        if words := ", ".join(filter(None, details)):
            notes.append(f"{words} on {section.problem}")
    return renamed, f"With {listed(notes, most=20)}. " if notes else ""


def _parameters(section: Section) -> set[str]:
    return {name for info in section.solvers.values() for name in info.params}


def _narrowed(sections: Sequence[Section], requests: Sequence[Request]) -> list[Section]:
    return list(map(Section.narrowed, sections, requests))


def requests_of(
    sections: Sequence[Section], requests_in: Callable[[Section], Sequence[Asked] | None]
) -> list[tuple[Asked, ...]]:
    """For each joint figure, or each joint table: its request, as checked for each section."""
    of_sections = [list(filter(one.view.is_joint, requests_in(one) or ())) for one in sections]
    return list(zip(*of_sections, strict=True))
