"""What the report calls each solver: "A*, Manhattan, weight 2"."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from boardbench.store.descriptions import SolverInfo
from boardsearch.core.parameters import format_value


def setting(value: Any) -> str:
    """A parameter's value. None is a default that depends on the board."""
    if value is None or isinstance(value, bool):
        return {None: "default", True: "on", False: "off"}[value]
    return f"{value:,}" if isinstance(value, int) else format_value(value)


def titles(solvers: Mapping[str, SolverInfo], without: Collection[str] = ()) -> dict[str, str]:
    """Each solver's title: its components, then parameters that vary or are not at the default.

    `without` are parameters to leave out, such as one that is an axis of a figure.
    """
    values: dict[str, set[str]] = {}
    for info in solvers.values():
        for name, value in info.params.items():
            values.setdefault(name, set()).add(setting(value))
    found = {}
    for key, info in solvers.items():
        title = info.title
        details = []
        for name, value in info.params.items():
            wanted = name not in without and (len(values[name]) > 1 or name in info.changed)
            if f" {{{name}}}" in title:
                known = wanted or (value is not None and name not in without)
                title = title.replace(f" {{{name}}}", f" {setting(value)}" if known else "")
            elif wanted:
                details.append(f"{name.replace('_', ' ')} {setting(value)}")
        found[key] = ", ".join([title, *details])
    return found


def display_names(solvers: Mapping[str, SolverInfo], renamed: Mapping[str, str]) -> dict[str, str]:
    """Each solver's display name: the config's, or else its title. If names clash, its label."""
    names = {
        key: renamed.get(info.label, title if info.label == info.full_label else info.label)
        for (key, info), title in zip(solvers.items(), titles(solvers).values(), strict=True)
    }
    uses = Counter(names.values())
    return {key: name if uses[name] == 1 else solvers[key].label for key, name in names.items()}


def shared_start(names: Sequence[str]) -> tuple[str, list[str]]:
    """Split names into their common prefix, such as "A*, Manhattan", and the rest of each."""
    parts = [name.split(", ") for name in names]
    most = min(map(len, parts)) - 1
    shared = next((at for at in range(most) if len({own[at] for own in parts}) > 1), most)
    return ", ".join(parts[0][:shared]), [", ".join(own[shared:]) for own in parts]
