"""The tables and figures that show all of an experiment's problems together."""

import re
from collections.abc import Callable, Collection, Sequence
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
from boardbench.store.descriptions import SolverInfo

Asked = TypeVar("Asked", bound=Request)


def joint_table(sections: Sequence[Section], requests: Sequence[TableRequest]) -> Table:
    """A table with `problem` among its rows or columns. Each section has its own request."""
    request = requests[0]
    parts, note = _named_alike(_narrowed(sections, requests), "heuristic" in request.axes)
    table = pivot_table(parts, request)
    return replace(table, title=request.title or table.title, caption=table.caption + note)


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
            note += f" {problem_title(part.problem)} has no panel: {lack}."
    if not panels:
        raise lacks[0]
    figure = panel_figure(panels)
    return replace(figure, title=request.title or figure.title, caption=figure.caption + note)


def _named_alike(sections: Sequence[Section], keeps_heuristics: bool) -> tuple[list[Section], str]:
    """The sections, with names that match across the problems, and a note on what they omit.

    Where all of a problem's solvers have one heuristic, it belongs to the problem and not to the
    solvers' names. So does one value of a parameter that the other problems lack.
    """
    shared = set.intersection(*map(_parameters, sections))
    renamed = []
    notes = []
    for section in sections:
        heuristics = {info.heuristic for info in section.solvers.values() if info.heuristic}
        drops_heuristic = len(heuristics) == 1 and not keeps_heuristics
        constants = _constants(section, _parameters(section) - shared) if drops_heuristic else set()
        solvers = {}
        details: dict[str, None] = {}
        for key, info in section.solvers.items():
            solvers[key], omitted = _shortened(info, drops_heuristic, constants)
            details |= dict.fromkeys(omitted)
        old = titles(section.solvers)
        new = titles(solvers)
        names = section.plain_names  # a name from the config stays
        names = {key: new[key] if names[key] == old[key] else names[key] for key in solvers}
        renamed.append(replace(section, solvers=solvers, plain_names=names))
        if details:
            first, *settings = details
            bracket = f" ({', '.join(settings)})" if settings else ""
            notes.append(f"{first}{bracket} on {section.problem}")
    return renamed, f" Heuristics: {listed(notes, most=20)}." if notes else ""


def _shortened(
    info: SolverInfo, drops_heuristic: bool, constants: Collection[str]
) -> tuple[SolverInfo, list[str]]:
    """A solver without its heuristic and some parameters, and the words that its name loses."""
    if not (drops_heuristic and info.heuristic):
        return info, []
    title, _, heuristic = info.title.partition(", ")
    dropped = [name for name in constants if f"{{{name}}}" not in title]
    words = [re.sub(r" \{[\w.]+\}", "", heuristic) or info.heuristic]
    words += [f"{name} {setting(info.params[name])}" for name in info.changed if name in dropped]
    params = {name: value for name, value in info.params.items() if name not in dropped}
    changed = tuple(name for name in info.changed if name not in dropped)
    return replace(info, title=title, params=params, changed=changed), words


def _constants(section: Section, names: Collection[str]) -> set[str]:
    """Those of some parameters that all the solvers with a heuristic have, with one value."""
    informed = [info for info in section.solvers.values() if info.heuristic]
    return {
        name
        for name in names
        if all(name in info.params for info in informed)
        and len({setting(info.params[name]) for info in informed}) == 1
    }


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
