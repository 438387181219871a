"""Stored results as objects, for a notebook or a script."""

import os
import reprlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd
from matplotlib.figure import Figure

from boardbench.config.model import FigureRequest, Request, TableRequest
from boardbench.config.source import ConfigError, read_source
from boardbench.figures.figure import drawn
from boardbench.figures.styles import number_solvers, style
from boardbench.planning.views import Scope, checked_figure, checked_table
from boardbench.presentation.reading import StoredStudy
from boardbench.presentation.section import NothingToShowError, Section
from boardbench.presentation.wording import listed
from boardbench.report import joint, kinds
from boardbench.report.findings import finding_of
from boardbench.report.notebook import study_html
from boardbench.store import format
from boardbench.store.layout import Layout
from boardsearch.base.errors import InputError, unknown
from boardsearch.base.notation import format_count, parse_path

Asked = TypeVar("Asked", bound=Request)
Made = TypeVar("Made")


class Results:
    """A results folder. Make one with `boardbench.load`."""

    def __init__(self, folder: str | Path, config: str | Path | None = None) -> None:
        for path in (folder, config or ""):
            if not isinstance(path, str | os.PathLike):
                raise InputError(
                    f'load takes a path, as in load("results"), not {reprlib.repr(path)}'
                )
        source = read_source([parse_path(config)]) if config else None
        self._study = StoredStudy(Layout(parse_path(folder).absolute()), source)

    def __repr__(self) -> str:
        return f"<boardbench results: {self._contents}>"

    def _repr_html_(self) -> str:
        sections = list(self._sections.values())
        return study_html(f"Results: {self._contents}", self._study.alerts, sections)

    @property
    def _contents(self) -> str:
        names = listed(experiment.name for experiment in self._study.experiments)
        return f"{format_count(self._study.rows, 'run')} of {names}"

    @cached_property
    def runs(self) -> pd.DataFrame:
        """All of runs.parquet. A column that an older file lacks is derived, or else null."""
        path = self._study.layout.runs
        names = [*format.RUNS.names, *format.counter_columns(format.open_file(path))]
        return format.read(path, list(dict.fromkeys(names))).to_pandas()

    @cached_property
    def instances(self) -> pd.DataFrame:
        """All of instances.parquet. A column that an older file lacks is derived, or else null."""
        path = self._study.layout.instances
        names = [*format.instance_schema().names, *format.open_file(path).schema_arrow.names]
        return format.read(path, list(dict.fromkeys(names))).to_pandas()

    @cached_property
    def timings(self) -> pd.DataFrame:
        """All of timings.parquet. It has no rows if nothing was timed in turns."""
        path = self._study.layout.timings
        return (format.read(path) if path.exists() else format.TIMINGS.empty_table()).to_pandas()

    @property
    def experiments(self) -> list[str]:
        """The experiments' names.

        An experiment that mixes problems is listed once for each problem, as in "mixed (queens)".
        """
        return list(self._sections)

    def finding(self, experiment: str) -> str:
        """The experiment's headline. `table(experiment, "ranking")` has its numbers."""
        return finding_of(self._section(experiment)).text

    def figure(self, experiment: str, name: str | None = None, **keys: Any) -> Figure:
        """The report's figure of that name, or the experiment's main figure if no name is given.

        `keys` are those of a figure in the config. They change the named figure, or make a new one.
        """
        if sections := self._problems_of(experiment):
            each = _joint(
                FigureRequest, sections, kinds.figure_requests, checked_figure, name, keys
            )
            return drawn(joint.joint_figure(sections, each), {}, self._study.settings)
        section = self._section(experiment)
        requests = _requests(FigureRequest, kinds.figure_requests(section), name, keys)
        if keys:
            requests = [_checked(checked_figure, asked, section) for asked in requests]
        numbers = number_solvers(list(other.solvers) for other in self._sections.values())
        styles = {key: style(shown, numbers[key]) for key, shown in section.names.items()}
        figure = _first_with_data(requests, kinds.make_figure, section)
        return drawn(figure, styles, self._study.settings)

    def table(self, experiment: str, name: str | None = None, **keys: Any) -> pd.DataFrame:
        """The data of one of the report's tables, which is chosen as in `figure`.

        The numbers are not rounded, and the column `solver` has the labels, as in the CSV.
        """
        if sections := self._problems_of(experiment):
            each = _joint(TableRequest, sections, kinds.table_requests, checked_table, name, keys)
            return joint.joint_table(sections, each).numbers
        section = self._section(experiment)
        known = [*kinds.table_requests(section), kinds.RANKING_TABLE]
        requests = _requests(TableRequest, known, name, keys)
        if keys:
            # Only a config's tables need names of their own, which are those of their files.
            requests = [asked.model_copy(update={"name": "table"}) for asked in requests]
            requests = [_checked(checked_table, asked, section) for asked in requests]
        return _first_with_data(requests, kinds.make_table, section).numbers

    @cached_property
    def _sections(self) -> dict[str, Section]:
        return {section.title: section for section in self._study.sections()}

    def _problems_of(self, experiment: str) -> list[Section]:
        """The sections of an experiment that mixes problems, if this is the name of one."""
        if experiment in self._sections:
            return []
        return [one for one in self._sections.values() if one.experiment.name == experiment]

    def _section(self, experiment: str) -> Section:
        if experiment not in self._sections:
            raise unknown("experiment", experiment, self._sections)
        return self._sections[experiment]


def _requests(
    model: type[Asked], known: list[Asked], name: str | None, keys: dict[str, Any]
) -> list[Asked]:
    """The requests to try: all the `known` ones, or only the one of that name.

    `keys` change the named request, or make a new request if none has that name.
    """
    what = model.__name__.removesuffix("Request").lower()
    by_name = {one.name: one for one in known}
    if name is not None and name not in by_name and not keys:
        raise unknown(what, name, by_name)
    if not keys:
        return known if name is None else [by_name[name]]
    given = {"name": name or what, "kind": "line" if model is FigureRequest else "metrics"}
    if name in by_name:
        given = by_name[name].model_dump(exclude_unset=True, exclude_none=True)
    with _naming_the_key():
        return [model.parse(given | keys)]


def _joint(
    model: type[Asked],
    sections: Sequence[Section],
    requests_in: Callable[[Section], list[Asked]],
    check: Callable[[Asked, Scope], Asked],
    name: str | None,
    keys: dict[str, Any],
) -> list[Asked]:
    """A request that spans an experiment's problems, as it is checked for each of them."""
    found = []
    for section in sections:
        known = [request for request in requests_in(section) if request.spans_problems]
        is_known = keys or name in (None, *(request.name for request in known))
        requests = _requests(model, known, name, keys) if is_known else []
        spanning = [request for request in requests if request.spans_problems]
        if not spanning:
            raise InputError(
                f"{section.experiment.name} has several problems; ask for one, as in "
                f"{section.title!r}, or put `problem` in the panels, rows or columns"
            )
        found.append(_checked(check, spanning[0], section) if keys else spanning[0])
    return found


def _checked(check: Callable[[Asked, Scope], Asked], request: Asked, section: Section) -> Asked:
    with _naming_the_key():
        return check(request, section.scope)


@contextmanager
def _naming_the_key() -> Iterator[None]:
    """Turn a ConfigError into an InputError whose message starts with the key at fault."""
    try:
        yield
    except ConfigError as error:
        raise InputError(": ".join([*map(str, error.place[:1]), str(error)])) from None


def _first_with_data(
    requests: Sequence[Asked], make: Callable[[Section, Asked], Made], section: Section
) -> Made:
    """Make the first of these figures or tables for which the runs have data."""
    lack = NothingToShowError(f"the config of {section.title} asks for nothing of this kind")
    for request in requests:
        try:
            return make(section, request)
        except NothingToShowError as error:
            lack = error
    raise lack
