"""Stored results as objects, for a notebook or a script."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd
from matplotlib.figure import Figure

from boardbench.config.model import FigureRequest, Request, TableRequest
from boardbench.config.source import ConfigError, read_source
from boardbench.figures.figure import drawn
from boardbench.figures.looks import look, number_solvers
from boardbench.planning.views import Scope, checked_figure, checked_table
from boardbench.presentation.reading import StoredStudy
from boardbench.presentation.section import NothingToShowError, Section
from boardbench.report import kinds
from boardbench.report.findings import findings_of
from boardbench.store import format
from boardbench.store.layout import Layout
from boardsearch.errors import InputError, unknown

Asked = TypeVar("Asked", bound=Request)
Made = TypeVar("Made")


class Results:
    """A results folder. Make one with `boardbench.load`."""

    def __init__(self, folder: str | Path, config: str | Path | None = None) -> None:
        source = read_source([Path(config).expanduser()]) if config else None
        self._study = StoredStudy(Layout(Path(folder).expanduser().absolute()), source)

    def __repr__(self) -> str:
        names = ", ".join(experiment.name for experiment in self._study.experiments)
        return f"<boardbench results: {self._study.rows:,} runs of {names}>"

    @cached_property
    def runs(self) -> pd.DataFrame:
        """All of runs.parquet. A column that is newer than the file is null."""
        return format.read(self._study.layout.runs, format.RUNS.names).to_pandas()

    @cached_property
    def instances(self) -> pd.DataFrame:
        """All of instances.parquet, likewise."""
        return format.read(self._study.layout.instances, format.instance_schema().names).to_pandas()

    @property
    def experiments(self) -> list[str]:
        """Their names. One that mixes problems is here once for each, as in "mixed (queens)"."""
        return list(self._sections)

    def finding(self, experiment: str) -> str:
        """The report's answer to the experiment's question."""
        return findings_of(self._section(experiment)).text

    def figure(self, experiment: str, name: str | None = None, **keys: Any) -> Figure:
        """The report's figure of that name, or one from a config's keys; else the main one."""
        section = self._section(experiment)
        if keys:
            keys = {"name": name or "figure", "kind": "line", **keys}
            requests = [_checked(FigureRequest, checked_figure, keys, section)]
        else:
            requests = _named(kinds.figure_requests(section), name, "figure")
        numbers = number_solvers(list(other.solvers) for other in self._sections.values())
        looks = {key: look(shown, numbers[key]) for key, shown in section.names.items()}
        return drawn(_first(requests, kinds.make_figure, section), looks, self._study.settings)

    def table(self, experiment: str, name: str | None = None, **keys: Any) -> pd.DataFrame:
        """As `figure`. The numbers are not rounded, and `solver` has the labels, as in the CSV."""
        section = self._section(experiment)
        if keys:
            requests = [
                _checked(TableRequest, checked_table, {"name": name or "table", **keys}, section)
            ]
        else:
            requests = _named(kinds.table_requests(section), name, "table")
        data = _first(requests, kinds.make_table, section).data
        return data.drop(columns="group", errors="ignore").reset_index(drop=True)

    @cached_property
    def _sections(self) -> dict[str, Section]:
        return {section.title: section for section in self._study.sections()}

    def _section(self, experiment: str) -> Section:
        if experiment not in self._sections:
            raise unknown("experiment", experiment, self._sections)
        return self._sections[experiment]


def _checked(
    model: type[Asked],
    check: Callable[[Asked, Scope], Asked],
    keys: dict[str, Any],
    section: Section,
) -> Asked:
    try:
        return check(model.parse(keys), section.scope)
    except ConfigError as error:
        raise InputError(": ".join([*map(str, error.place[:1]), str(error)])) from None


def _named(requests: list[Asked], name: str | None, what: str) -> list[Asked]:
    names = [request.name for request in requests]
    if name is not None and name not in names:
        raise unknown(what, name, names)
    return requests if name is None else [requests[names.index(name)]]


def _first(
    requests: Sequence[Asked], make: Callable[[Section, Asked], Made], section: Section
) -> Made:
    """The first that has data."""
    lack = NothingToShowError(f"the config asks for none of {section.title}")
    for request in requests:
        try:
            return make(section, request)
        except NothingToShowError as error:
            lack = error
    raise lack
