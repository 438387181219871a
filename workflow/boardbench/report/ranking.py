"""`kind: ranking`: the table and the figure that stand beside an experiment's headline."""

from functools import partial

import numpy as np
import pandas as pd
from matplotlib.figure import Figure as Canvas
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullLocator

from boardbench.config.model import FigureRequest, TableRequest
from boardbench.figures.axes import scale_to
from boardbench.figures.figure import Figure
from boardbench.figures.labels import wrapped
from boardbench.figures.line import Plot, markers
from boardbench.figures.styles import Styles
from boardbench.metrics import SUCCESS, Metric
from boardbench.presentation.section import NothingToShowError, Section
from boardbench.presentation.table import SOLVED, Column, Table, label_columns
from boardbench.presentation.wording import MISSING, amount, integer, label, ratio
from boardbench.report.headline import groups_by_outcome
from boardbench.report.standings import EXPECTED, LOWER_BOUND, Outcome, Standings


def ranking_table(section: Section, request: TableRequest) -> Table:
    """Every solver of every group, with the best first."""
    standings = Standings(section)
    metric = standings.metric
    rows = standings.rows
    columns = [*label_columns(*standings.by, "solver"), Column("rank", "Rank", integer), SOLVED]
    shown = {}
    caption = "Solved is the number of runs that gave an answer. "
    if metric != SUCCESS:
        columns.append(Column(metric.name, metric.title, str))
        shown[metric.name] = rows.apply(partial(_cost, standings), axis=1)
        caption += f"{metric.title} is a geometric mean over the instances"
        if (rows.statistic == EXPECTED).any():
            caption += ", and an expected one counts the failed repetitions too"
        if (rows.statistic == LOWER_BOUND).any():
            caption += "; ≥ marks a lower bound, where runs failed"
        caption += ". "
    if metric != SUCCESS and len(section.solvers) > 1:
        columns.append(Column("ratio", "Ratio (95% interval)", str))
        shown["ratio"] = rows.apply(_ratio, axis=1)
        caption += "The ratio and the verdict are against the group's first solver. "
    if standings.qualities:
        columns.append(
            Column("path_ratio", "Path ÷ best", ratio, counts=("path_pairs", "instances"))
        )
    if len(section.solvers) > 1:
        columns += label_columns("verdict")
    if metric.timed and section.turns and section.turns.rounds > 1:
        caption += "Times are scaled to those taken in turns, so they differ from other tables'."
    return Table(f"Ranking by {metric.noun}", caption.strip(), rows, columns, shown=shown)


def _cost(standings: Standings, row: pd.Series) -> str:
    value = row[standings.metric.name]
    text = amount(value, standings.metric)
    if pd.isna(value):
        return text
    if row.statistic == LOWER_BOUND:
        return f"≥ {text}"
    if row.statistic == EXPECTED:
        return f"{text} expected"
    return f"{text} (n = {row.n:,})" if row.n < row.instances else text


def _ratio(row: pd.Series) -> str:
    if row.ratio_is_bound:
        return f"≥ {ratio(row.ratio)}"
    if pd.isna(row.ratio) or not row.solved:
        return MISSING
    details = []
    if row.low < row.high:
        details.append(f"{ratio(row.low)} to {ratio(row.high)}")
    if row.pairs < row.instances:
        details.append(f"n = {row.pairs:,.0f}")
    return f"{ratio(row.ratio)} ({'; '.join(details)})" if details else ratio(row.ratio)


def ranking_figure(section: Section, request: FigureRequest) -> Figure:
    """Those numbers of the ranking that the headline's first sentence is about."""
    standings = Standings(section)
    if not (standings.rows.solved > 0).any():
        raise NothingToShowError("no solver gave an answer")
    first_told = groups_by_outcome(standings)[0][-1]
    outcome = standings.outcomes[first_told]
    if outcome is Outcome.TRADE_OFF:
        return _trade_off(standings, first_told)
    if outcome is Outcome.SOLVES_MOST or standings.metric == SUCCESS:
        return _by_group(standings, SUCCESS)
    is_one_race = len(standings.outcomes) == 1 and outcome is not Outcome.ALONE
    if is_one_race and standings.rows.ratio.notna().all():
        return _ratios(standings)
    return _by_group(standings, standings.metric)


def _hollow(rows: pd.DataFrame) -> str:
    if (rows.solved < rows.runs).any():
        return " A marker is hollow if some runs gave no answer."
    return ""


def _by_group(standings: Standings, metric: Metric) -> Figure:
    rows = standings.rows
    keys = standings.places.keys
    data = rows[[*keys, "solver", "instances", "solved", "runs"]].copy()
    if metric == SUCCESS:
        statistic = SUCCESS.name
        data = data.assign(success=rows.solved / rows.runs, low=np.nan, high=np.nan)
        caption = "The ranking's share of solved runs."
    else:
        statistic = "value"
        is_bound = rows.statistic == LOWER_BOUND
        data["value"] = rows[metric.name].mask(is_bound)
        data["least_value"] = rows[metric.name].where(is_bound)
        if rows[metric.name].isna().all():
            raise NothingToShowError(f"no search has {metric.noun}")
        kind = "geometric means" if rows.instances.max() > 1 else "values"
        if (rows.statistic == EXPECTED).any():
            kind = "expected costs"
        caption = f"The ranking's {kind}.{_hollow(rows)}"
        if (is_bound & (rows.solved > 0)).any():
            caption += " The ranking marks those that are lower bounds."
    if not keys:
        plot = Plot("solver", metric, statistic, joined=False, spread=False)
        aspect = 0.2 + 0.085 * len(data)
        return Figure(metric.heading, caption, data, plot.draw_in_rows, legend=False, aspect=aspect)
    x = keys[0]
    if len(keys) > 1 or data[x].isna().any():
        x = "instances_with"
        names = rows.group.map(standings.places.name)
        data[x] = pd.Categorical(names, list(dict.fromkeys(names)))
    is_a_curve = rows.instances.max() > 1 or standings.section.recorder.one_stands_for_all
    is_joined = is_a_curve and x == keys[0] and standings.places.axis is not None
    plot = Plot(x, metric, statistic, joined=is_joined, spread=False)
    title = f"{metric.heading} by {' and '.join(keys).replace('_', ' ')}"
    return Figure(title, caption, data, plot.draw, joined=is_joined)


def _ratios(standings: Standings) -> Figure:
    data = standings.rows[["solver", "solved", "runs", "ratio", "low", "high"]]
    metric = standings.metric
    return Figure(
        f"{metric.heading} relative to the first solver",
        f"The ranking's ratios, with their 95% intervals.{_hollow(data)}",
        data,
        partial(_draw_ratios, x_title=f"{metric.title} ÷ the first solver's"),
        legend=False,
        aspect=0.2 + 0.085 * len(data),
    )


def _draw_ratios(canvas: Canvas, data: pd.DataFrame, styles: Styles, x_title: str) -> None:
    axes = canvas.subplots()
    for at, row in enumerate(data.itertuples()):
        axes.hlines(at, row.low, row.high, color=styles[row.solver].colour)
        markers(axes, [row.ratio], [at], [row.solved == row.runs], styles[row.solver])
    ends = data[["ratio", "low", "high"]].to_numpy()
    if np.nanmax(ends) > 4 * np.nanmin(ends):
        scale_to(axes, "x", ends, log=True)
    else:  # a close race, for which an axis from 0 would show nothing
        axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
        axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: label(round(value, 9))))
        axes.xaxis.set_minor_locator(NullLocator())
    axes.axvline(1, color="0.5", linewidth=0.7, zorder=1)
    axes.set_yticks(range(len(data)), [wrapped(styles[solver].name, 26) for solver in data.solver])
    axes.set(xlabel=x_title, ylim=(len(data) - 0.5, -0.5))


def _trade_off(standings: Standings, group: int) -> Figure:
    rows = standings.rows[standings.rows.group == group]
    data = rows[["solver", "solved", "runs", "ratio", "path_ratio"]].dropna()
    metric = standings.metric
    quality = standings.section.quality
    titles = f"{metric.title} ÷ the first solver's", f"{quality.title} ÷ the best"
    return Figure(
        f"{quality.heading} against {metric.noun}{standings.places.at([group])}",
        f"The ranking's two ratios. Lower left is better.{_hollow(data)}",
        data,
        partial(_draw_trade_off, titles=titles),
        joined=False,
    )


def _draw_trade_off(
    canvas: Canvas, data: pd.DataFrame, styles: Styles, titles: tuple[str, str]
) -> None:
    axes = canvas.subplots()
    for row in data.itertuples():
        markers(axes, [row.ratio], [row.path_ratio], [row.solved == row.runs], styles[row.solver])
    scale_to(axes, "x", data.ratio, log=True)
    if data.path_ratio.max() > 10:  # on a linear axis, 1 would then look like 0
        scale_to(axes, "y", data.path_ratio, log=True)
    axes.set(xlabel=titles[0], ylabel=titles[1])
