"""What the report calls each solver: "A*, Manhattan, weight 2"."""

from collections import Counter
from collections.abc import Collection, Mapping
from typing import Any

from boardbench.store.descriptions import SolverInfo
from boardsearch.core.parameters import format_value


def setting(value: Any) -> str:
    """A parameter's value as text. None means a default that depends on the board."""
    if value is None or isinstance(value, bool):
        return {None: "default", True: "on", False: "off"}[value]
    return f"{value:,}" if isinstance(value, int) else format_value(value)


def settings_of(info: SolverInfo) -> dict[str, Any]:
    """The parameters that have an effect on a solver, with their values."""
    return {name: value for name, value in info.params.items() if name not in info.idle}


def titles(solvers: Mapping[str, SolverInfo], without: Collection[str] = ()) -> dict[str, str]:
    """Each solver's title: its components, then parameters that vary or are not at the default.

    `without` are parameters to leave out, such as one that is an axis of a figure.
    """
    values: dict[str, set[str]] = {}
    for info in solvers.values():
        for name, value in settings_of(info).items():
            values.setdefault(name, set()).add(setting(value))
    varying = {name for name, seen in values.items() if len(seen) > 1}
    return {key: _title(info, varying, without) for key, info in solvers.items()}


def _title(info: SolverInfo, varying: Collection[str], without: Collection[str]) -> str:
    title = info.title
    details = []
    for name, value in settings_of(info).items():
        wanted = name not in without and (name in varying or name in info.changed)
        placeholder = f" {{{name}}}"
        if placeholder in title:
            shown = wanted or (value is not None and name not in without)
            title = title.replace(placeholder, f" {setting(value)}" if shown else "")
        elif wanted:
            details.append(f"{name.replace('_', ' ')} {setting(value)}")
    return ", ".join([title, *details])


def display_names(solvers: Mapping[str, SolverInfo], renamed: Mapping[str, str]) -> dict[str, str]:
    """Each solver's display name: the config's, or else its title. If names clash, its label."""
    automatic = titles(solvers)
    names = {}
    for key, info in solvers.items():
        default = automatic[key] if info.label == info.full_label else info.label
        names[key] = renamed.get(info.label, default)
    uses = Counter(names.values())
    return {key: name if uses[name] == 1 else solvers[key].label for key, name in names.items()}
