"""Sorts solvers into the curves of a figure whose axis may be one of their settings."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from boardbench.figures.styles import Style, ordered_style, style
from boardbench.presentation.naming import setting, titles
from boardbench.presentation.section import Section
from boardbench.presentation.wording import label
from boardbench.store.descriptions import SolverInfo

_FEWEST_IN_A_SWEEP = 3


def solver_values(section: Section, axis: str) -> dict[str, Any]:
    """By solver: its value on an axis such as `weight` or `heuristic`, if it has one."""
    if axis in ("algorithm", "heuristic"):
        parts = {key: title.partition(", ") for key, title in _bare_titles(section).items()}
        if axis == "algorithm":
            return {key: part[0] for key, part in parts.items()}
        return {
            key: parts[key][2] or info.heuristic
            for key, info in section.solvers.items()
            if info.heuristic
        }
    values = {
        key: info.params[axis] for key, info in section.solvers.items() if axis in info.params
    }
    numeric = all(type(value) in (int, float) for value in values.values())
    return values if numeric else {key: setting(value) for key, value in values.items()}


def _bare_titles(section: Section) -> dict[str, str]:
    """Each solver's title without any parameters."""
    parameters = {name for info in section.solvers.values() for name in info.params}
    return titles(section.solvers, without=parameters)


def with_axis(data: pd.DataFrame, column: str, values: Mapping[str, Any]) -> pd.DataFrame:
    """Add each row's `solver_values`: numbers, or else names in the config's order."""
    found = data.solver.astype(object).map(values)
    if all(isinstance(value, str) for value in values.values()):
        found = pd.Categorical(found, list(dict.fromkeys(values.values())), ordered=True)
    return data.assign(**{column: found})


def curve_names(section: Section, axis: str | None) -> dict[str, str]:
    """By solver: the name of its curve. Solvers share a curve if they differ in `axis` alone."""
    if axis is None:
        return dict(section.names)
    values = solver_values(section, axis)
    names = titles(section.solvers, [axis])
    curves: dict[object, list[str]] = {}
    for key, info in section.solvers.items():
        if axis in ("algorithm", "heuristic"):
            names[key] = _title_without(names[key], axis, values.get(key, ""))
        identity = (_apart_from(info, axis), section.tags(key)) if key in values else key
        curves.setdefault(identity, []).append(key)
    found: dict[str, str] = {}
    for keys in curves.values():
        first = keys[0]
        name = ""
        if first in values:
            name = _given_name(section, keys, axis) or names[first]
            name += section.tags(first)
        if not name or name in found.values():
            name = section.names[first] if len(curves) > 1 else ""
        found |= dict.fromkeys(keys, name)
    return found


def _title_without(title: str, axis: str, value: str) -> str:
    """Remove from a solver's title the `value` that it has on the axis, algorithm or heuristic."""
    algorithm, _, rest = title.partition(", ")
    if axis == "algorithm":
        return rest
    details = rest.removeprefix(value).strip(", ")
    return ", ".join(filter(None, (algorithm, details)))


def _given_name(section: Section, keys: Sequence[str], axis: str) -> str | None:
    """The name that the config gives a curve's solvers, if it differs only in the axis value."""
    automatic = titles(section.solvers)
    # Matches "axis=value" as a label's only setting, before another setting, or as the last one.
    setting_of_axis = (
        rf"\({re.escape(axis)}=[^,]*\)$|{re.escape(axis)}=[^,]*, |, {re.escape(axis)}=[^,)]*"
    )
    names = {re.sub(setting_of_axis, "", section.plain_names[key]) for key in keys}
    given = all(section.plain_names[key] != automatic[key] for key in keys)
    return names.pop() if given and len(names) == 1 else None


def _apart_from(info: SolverInfo, axis: str) -> object:
    """A key for a solver's settings other than `axis`.

    Parameters at their defaults are left out, since which ones exist depends on the components.
    """
    parts = {"algorithm": info.algorithm, "heuristic": info.heuristic}
    settings = parts | {name: info.params[name] for name in info.changed}
    return tuple(sorted((name, str(value)) for name, value in settings.items() if name != axis))


def named_series(curves: pd.Series, hues: pd.Series | None, is_grouping: bool) -> pd.Series:
    """The name of each row's series.

    If the hue is a grouping of instances, it splits each curve into several series. If the hue is a
    setting of the solvers, each curve is one series.
    """
    if hues is None or not is_grouping:
        return curves
    words = hues.astype(object).map(label)
    if hues.name not in ("size", "set"):
        words = f"{hues.name} ".replace("_", " ") + words
    return words if curves.nunique() == 1 else curves + ", " + words


def styles_of(series: Sequence[str], hues: pd.Series | None) -> dict[str, Style]:
    """For series that are not simply solvers: a colour for each hue, and dashes within it.

    Hues that have an order, such as weights or sizes, get colours from dark to light.
    """
    hue_names = series if hues is None else [label(hue) for hue in hues]
    hue_of = dict(zip(series, hue_names, strict=True))
    distinct_hues = list(dict.fromkeys(hue_of.values()))
    in_order = _in_order(hues)
    hues_are_shared = len(distinct_hues) < len(hue_of)
    styles = {}
    for name, hue in hue_of.items():
        variant = [other for other in hue_of if hue_of[other] == hue].index(name)
        if in_order:
            styles[name] = ordered_style(name, in_order.index(hue), len(in_order), variant)
        else:
            number = distinct_hues.index(hue)
            styles[name] = style(name, number, variant if hues_are_shared else None)
    return styles


def _in_order(hues: pd.Series | None) -> list[str]:
    """The hues from the least to the greatest; empty if they have no order, or are few."""
    if hues is None or hues.nunique() < _FEWEST_IN_A_SWEEP:
        return []
    if hues.name != "size" and not pd.api.types.is_numeric_dtype(hues):
        return []
    return [label(hue) for hue in hues.drop_duplicates().sort_values()]


def swept_parameter(section: Section) -> str | None:
    """The numeric parameter, such as `weight`, that takes the most values along one curve.

    It is None unless some solvers that differ in nothing else have three values of it.
    """
    lengths = {}
    for name in sorted({name for info in section.solvers.values() for name in info.params}):
        values = solver_values(section, name)
        if not any(isinstance(value, str) for value in values.values()):
            curves = Counter(_apart_from(section.solvers[key], name) for key in values)
            lengths[name] = max(curves.values(), default=0)
    swept = [name for name, length in lengths.items() if length >= _FEWEST_IN_A_SWEEP]
    return max(swept, key=lengths.__getitem__, default=None)


def sweep_styles(section: Section) -> dict[str, Style]:
    """By solver: a colour for its value of the swept parameter, and a marker for its curve.

    It is empty unless all the experiment's solvers have such a parameter.
    """
    whole = section.whole or section
    parameter = swept_parameter(whole)
    if parameter is None:
        return {}
    values = solver_values(whole, parameter)
    if len(values) < len(whole.solvers):
        return {}
    in_order = sorted(set(values.values()))
    curves = curve_names(whole, parameter)
    distinct_curves = list(dict.fromkeys(curves.values()))
    styles = {}
    for key, name in section.names.items():
        variant = distinct_curves.index(curves[key])
        own = ordered_style(name, in_order.index(values[key]), len(in_order), variant)
        value = f"{parameter.replace('_', ' ')} {setting(values[key])}"
        styles[key] = replace(own, factors=(value, curves[key]))
    return styles
