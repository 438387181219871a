"""Makes a figure or table from a request, and chooses the requests where a config does not."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Protocol, cast

from boardbench.config.model import FigureRequest, TableRequest
from boardbench.contract import module_of
from boardbench.figures.anytime import anytime_figure
from boardbench.figures.cumulative import cumulative_figure
from boardbench.figures.figure import Figure
from boardbench.figures.line import line_figure
from boardbench.figures.scatter import scatter_figure
from boardbench.metrics import ITERATIONS, PAR2, SUCCESS, TIME
from boardbench.presentation.section import Section
from boardbench.presentation.table import BOLD, Table
from boardbench.report import baseline, ranking, tables
from boardbench.report.pivot import pivot_table
from boardbench.report.standings import Outcome, Standings
from boardsearch.core.counters import NAMED

_FIGURES: dict[str, Callable[[Section, FigureRequest], Figure]] = {
    "line": line_figure,
    "scatter": scatter_figure,
    "cactus": cumulative_figure,
    "profile": cumulative_figure,
    "anytime": anytime_figure,
    "ranking": ranking.ranking_figure,
}
_TABLES: dict[str, Callable[[Section, TableRequest], Table]] = {
    "ranking": ranking.ranking_table,
    "metrics": tables.metrics_table,
    "averages": tables.averages_table,
    "baseline": baseline.baseline_table,
    "coverage": tables.coverage_table,
    "success": tables.success_table,
    "counts": tables.counts_table,
    "growth": tables.growth_table,
    "instances": tables.instances_table,
    "machine": tables.machine_table,
    "spread": tables.spread_table,
}
# Every experiment has these two, beside its headline.
RANKING_TABLE = TableRequest(name="ranking", kind="ranking")
RANKING_FIGURE = FigureRequest(name="ranking", kind="ranking")
_FEWEST_FOR_A_CURVE = 5
_MOST_POSITIONS = 200
_NAMED = [counter.name for counter in NAMED]
# The groupings that get automatic line figures, beside size and users' generator parameters.
_LINE_AXES = ("steps", "steps_per_cell", "placed", "cost", "set")


class _Outputs(Protocol):
    """A problem's module `outputs`."""

    FIGURES: dict[str, Callable[[Section, FigureRequest], Figure]]
    TABLES: dict[str, Callable[[Section, TableRequest], Table]]

    def automatic(self, section: Section) -> Iterator[FigureRequest | TableRequest]: ...


def _outputs_of(section: Section) -> _Outputs:
    return cast(_Outputs, module_of(section.folder, "outputs"))


def make_figure(section: Section, request: FigureRequest) -> Figure:
    """Make the requested figure. Raises NothingToShowError if the runs have no data for it."""
    make = (_FIGURES | _outputs_of(section).FIGURES)[request.kind]
    figure = make(section.narrowed(request), request)
    title = request.title or figure.title
    return replace(figure, title=title, xscale=request.xscale, yscale=request.yscale)


def make_table(section: Section, request: TableRequest) -> Table:
    """Make the requested table. Raises NothingToShowError if the runs have no data for it."""
    if request.axes:
        pivot = pivot_table([section.narrowed(request)], request)
        return replace(pivot, title=request.title or pivot.title)
    make = (_TABLES | _outputs_of(section).TABLES)[request.kind]
    table = make(section.narrowed(request), request)
    data = table.data
    shown = dict(table.shown)
    if "solver" in data:
        shown["solver"] = data.solver.cat.rename_categories(section.names)
        if section.without_a_pass:
            data = data.assign(failed_audit=data.solver.isin(section.without_a_pass))
    if section.failed_audit and table.bold_means == BOLD:
        table = replace(table, bold_means=f"{BOLD} Solvers that failed their audits do not count.")
    return replace(table, title=request.title or table.title, data=data, shown=shown)


def figure_requests(section: Section) -> list[FigureRequest]:
    """The figures to make: the config's, or else an automatic choice with the main one first."""
    if section.view.figures is not None:
        return list(section.view.figures)
    own = [asked for asked in _of_problem(section) if isinstance(asked, FigureRequest)]
    requests = {asked.name: asked for asked in (*_lines(section), *own, *_over_all(section))}
    has_trade_off = Outcome.TRADE_OFF in Standings(section).outcomes.values()

    def rank(asked: FigureRequest) -> tuple[bool, ...]:
        """A sort key that puts the most telling figure first. False sorts before True."""
        return (
            asked.kind != "anytime",
            not (has_trade_off and asked.kind == "quality-against-effort"),
            asked.x not in section.by,
            asked.y != section.rank_by.name,
        )

    return sorted(requests.values(), key=rank)


def _lines(section: Section) -> Iterator[FigureRequest]:
    """Request line plots by size, and by each grouping of the experiment that can be an axis."""
    reduced = section.reduced()
    axes = [key for key in section.by if key in (*_LINE_AXES, *section.about.axes)]
    keys = [key for key in ("size", *axes) if reduced[key].nunique() > 1]
    if not keys and "depth" not in section.by:
        keys = ["size"]
    lengths = reduced.groupby("size", observed=True).path_length.nunique()
    metrics = [ITERATIONS, TIME, section.rank_by]
    # Path quality is not plotted where the size alone decides it, as it does for a knight's tour.
    if reduced.depth.notna().any() or (lengths > 1).any():
        metrics.append(section.quality)
    if 0 < reduced.success.mean() < 1:
        metrics.append(SUCCESS)
    for key in keys:
        if reduced[key].nunique() > _MOST_POSITIONS:
            continue
        for metric in metrics:
            if metric == SUCCESS or metric in section.metrics:
                yield FigureRequest(
                    name=f"{metric.slug}-by-{key}", kind="line", x=key, y=metric.name
                )


def _over_all(section: Section) -> Iterator[FigureRequest]:
    """Request the figures that span all instances, whatever their groups."""
    if section.anytime:
        yield FigureRequest(name="anytime", kind="anytime")
    reduced = section.reduced()
    if reduced.instance_key[~reduced.trivial].nunique() >= _FEWEST_FOR_A_CURVE:
        yield FigureRequest(name="cactus", kind="cactus")
        if len(section.solvers) > 1:
            yield FigureRequest(name="profile", kind="profile")
            yield FigureRequest(name="against-baseline", kind="scatter")


def table_requests(section: Section) -> list[TableRequest]:
    """The tables to make: the config's, or else an automatic choice with the main one first."""
    if section.view.tables is not None:
        return list(section.view.tables)
    requests = [TableRequest(name="main")]
    requests += [TableRequest(name=kind, kind=kind) for kind in ("counts", "coverage", "success")]
    # A counter such as `reopened` may be 0 throughout, or be kept by one solver alone.
    highest = section.runs.groupby("solver", observed=True)[[m.name for m in section.metrics]].max()
    metrics = [m for m in section.metrics if m.name not in _NAMED or highest[m.name].any()]
    if len(section.solvers) > 1:
        compared = [m for m in metrics if m.name not in _NAMED or highest[m.name].count() > 1]
        requests += [
            TableRequest(name=f"baseline-{metric.slug}", kind="baseline", metric=metric.name)
            for metric in (*compared, PAR2)
        ]
    for metric in metrics:
        requests.append(TableRequest(name=metric.slug, kind="averages", metric=metric.name))
    requests += [asked for asked in _of_problem(section) if isinstance(asked, TableRequest)]
    requests += [TableRequest(name=kind, kind=kind) for kind in ("machine", "spread", "instances")]
    return requests


def _of_problem(section: Section) -> list[FigureRequest | TableRequest]:
    """The automatic requests that the section's problem adds."""
    return list(_outputs_of(section).automatic(section))
