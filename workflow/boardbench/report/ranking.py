"""`kind: ranking`: the table and the figure that stand beside an experiment's headline."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from boardbench.config.model import FigureRequest, TableRequest
from boardbench.figures.axes import Scale, draw_level, fit_axis
from boardbench.figures.captions import caption, lone_solver, sample_size
from boardbench.figures.curves import IN_ROWS, Plot, beside_rows
from boardbench.figures.figure import Figure
from boardbench.figures.limits import limit_of
from boardbench.figures.series import sweep_styles
from boardbench.figures.sheet import Sheet
from boardbench.figures.styles import Styles
from boardbench.figures.tradeoff import TradeOff
from boardbench.metrics import SUCCESS, Metric
from boardbench.presentation.section import NothingToShowError, Section
from boardbench.presentation.table import SOLVED, Column, Table, label_columns
from boardbench.presentation.wording import MISSING, amount, integer, ratio
from boardbench.report.headline import groups_by_outcome
from boardbench.report.standings import EXPECTED, LOWER_BOUND, Outcome, Standings


def ranking_table(section: Section, request: TableRequest) -> Table:
    """Every solver of every group, with the best first."""
    standings = Standings(section)
    metric = standings.metric
    rows = standings.rows
    columns = [*label_columns(*standings.by, "solver"), Column("rank", "Rank", integer), SOLVED]
    shown = {}
    text = "Solved is the number of runs that gave an answer. "
    if metric != SUCCESS:
        columns.append(Column(metric.name, metric.title, str))
        shown[metric.name] = rows.apply(partial(_cost, standings), axis=1)
        text += f"{metric.title} is a geometric mean over the instances"
        if (rows.statistic == EXPECTED).any():
            text += ", and an expected one counts the failed repetitions too"
        if (rows.statistic == LOWER_BOUND).any():
            text += "; ≥ marks a lower bound, where runs failed"
        text += ". "
    if metric != SUCCESS and len(section.solvers) > 1:
        columns.append(Column("ratio", "Ratio (95% interval)", str))
        shown["ratio"] = rows.apply(_ratio, axis=1)
        text += "The ratio and the verdict are against the group's first solver. "
    if standings.qualities:
        columns.append(
            Column("path_ratio", "Path ÷ best", ratio, counts=("path_pairs", "instances"))
        )
    infos = [section.solvers[key] for key in rows.solver]
    if any(info.files for info in infos):
        rows = rows.assign(file=["; ".join(info.files) or None for info in infos])
    audits = [info.own_audit for info in infos]
    if any(audit and audit.is_of_plugin for audit in audits):
        rows = rows.assign(audit=[audit and str(audit.outcome) for audit in audits])
        columns += label_columns("audit")
        shown["audit"] = rows.audit.fillna(MISSING)
    if len(section.solvers) > 1:
        columns += label_columns("verdict")
    if metric.timed and section.turns and section.turns.rounds > 1:
        text += "Times are scaled to those taken in turns, so they differ from other tables'."
    return Table(f"Ranking by {metric.noun}", text.strip(), rows, columns, shown=shown)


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


def _closing(standings: Standings, rows: pd.DataFrame, metric: Metric) -> str:
    """The end of a caption: what a hollow marker means, how times were scaled, and the limits."""
    section = standings.section
    sentences = []
    if metric != SUCCESS and (rows.solved < rows.runs).any():
        sentences.append("Hollow: some runs gave no answer.")
    if metric.timed and section.turns and section.turns.rounds > 1:
        sentences.append("Times are scaled to those taken in turns.")
    return caption(*sentences, section.limits_note)


def _by_group(standings: Standings, metric: Metric) -> Figure:
    section = standings.section
    rows = standings.rows
    keys = standings.places.keys
    data = rows[[*keys, "solver", "instances", "solved", "runs"]].copy()
    limit = limit_of(section, metric)
    if metric == SUCCESS:
        statistic = SUCCESS.name
        data = data.assign(success=rows.solved / rows.runs, low=np.nan, high=np.nan)
        text = f"The share of {sample_size(rows.runs, 'run')} a point that gave an answer."
    else:
        statistic = "value"
        is_bound = rows.statistic == LOWER_BOUND
        data["value"] = rows[metric.name].mask(is_bound)
        data["least_value"] = rows[metric.name].where(is_bound)
        if rows[metric.name].isna().all():
            raise NothingToShowError(f"no search has {metric.noun}")
        kind = "geometric means" if rows.instances.max() > 1 else "values"
        size = sample_size(rows.instances, "instance")
        if (rows.statistic == EXPECTED).any():
            kind = "expected costs"
            size = sample_size(rows.runs, "run")
            limit = None  # they add up several runs
        text = f"The ranking's {kind}, over {size} a point."
        if (is_bound & (rows.solved > 0)).any():
            text += " The ranking marks those that are lower bounds."
    closing = _closing(standings, rows[rows.solved > 0], metric)  # the rest are in the margin
    if not keys:
        plot = Plot("solver", metric, statistic, joined=False, spread=False, limit=limit)
        return _in_rows(section, metric.heading, caption(text, closing), data, plot.draw_in_rows)
    x = keys[0]
    if len(keys) > 1 or data[x].isna().any():
        x = "instances_with"
        names = rows.group.map(standings.places.name)
        data[x] = pd.Categorical(names, list(dict.fromkeys(names)))
    is_a_curve = rows.instances.max() > 1 or section.recorder.one_stands_for_all
    is_joined = is_a_curve and x == keys[0] and standings.places.axis is not None
    plot = Plot(x, metric, statistic, joined=is_joined, spread=False, limit=limit)
    return Figure(
        f"{metric.heading} by {' and '.join(keys).replace('_', ' ')}",
        caption(text, lone_solver(section, data), closing),
        data,
        plot.draw,
        styles=sweep_styles(section),
        never_log=plot.never_log(data),
    )


def _in_rows(
    section: Section,
    title: str,
    text: str,
    data: pd.DataFrame,
    draw: Callable[[Sheet, pd.DataFrame, Styles], None],
) -> Figure:
    styles = sweep_styles(section)
    return Figure(
        title, text, data, draw, legend=False, rows=len(data), styles=styles, never_log=IN_ROWS
    )


def _ratios(standings: Standings) -> Figure:
    rows = standings.rows
    metric = standings.metric
    intervals = ", with 95% intervals" if (rows.low < rows.high).any() else ""
    text = f"The ranking's ratios over {sample_size(rows.instances, 'instance')}{intervals}."
    return _in_rows(
        standings.section,
        f"{metric.heading} relative to the first solver",
        caption(text, _closing(standings, rows, metric)),
        rows[["solver", "solved", "runs", "ratio", "low", "high"]],
        partial(_draw_ratios, x_title=f"{metric.title} ÷ the first solver's"),
    )


def _draw_ratios(sheet: Sheet, data: pd.DataFrame, styles: Styles, x_title: str) -> None:
    axes = sheet.plot()
    beside = beside_rows(sheet, axes, [styles[solver].name for solver in data.solver])
    ends = data[["ratio", "low", "high"]].to_numpy(float)
    scale = Scale(x_title, log=True, from_zero=False, reaches=1.0)
    ceiling = fit_axis(beside, axes, "x", ends, scale).ceiling
    for at, row in enumerate(data.itertuples()):
        style = styles[row.solver]
        tip = f"{x_title}: {ratio(row.ratio)}"
        if row.low < row.high:
            tip += f"\n95% interval: {ratio(row.low)} to {ratio(row.high)}"
            sheet.claim(axes.hlines(at, row.low, min(row.high, ceiling), color=style.colour), style)
        sheet.markers(axes, [row.ratio], [at], style, [tip], filled=row.solved == row.runs)
    draw_level(sheet, axes, "x", 1, "equal")


def _trade_off(standings: Standings, group: int) -> Figure:
    rows = standings.rows[standings.rows.group == group]
    data = rows[["solver", "solved", "runs", "ratio", "path_ratio"]].dropna()
    metric = standings.metric
    quality = standings.section.quality
    plot = TradeOff(
        x="ratio",
        x_title=f"{metric.title} ÷ the first solver's",
        y="path_ratio",
        y_title=f"{quality.title} ÷ the best",
        best="best",
        answered="solved",
        total="runs",
    )
    instances = sample_size(rows.instances, "instance")
    return plot.figure(
        standings.section,
        data,
        f"{quality.heading} against {metric.noun}{standings.places.at([group])}",
        f"The ranking's two ratios, over {instances}. Lower left is better.",
        _closing(standings, data, metric),
    )
