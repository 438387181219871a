"""Enters plug-ins among a problem's algorithms and heuristics, each under a name of its own."""

import sys
import traceback
from collections import Counter, defaultdict
from collections.abc import Callable, Collection
from dataclasses import replace
from pathlib import Path
from typing import Any

from boardsearch.core.components import Algorithm, Heuristic
from boardsearch.core.errors import PluginError
from boardsearch.core.problem import find_problem
from boardsearch.plugins.faults import file_of, place_of

# By problem, kind and name: the part that each file declared.
_declared = defaultdict[tuple[str, str, str], dict[str, Algorithm | Heuristic]](dict)


def declaring_file(function: Callable[..., Any]) -> str:
    """The file whose top level is running. The function itself may be from a factory elsewhere."""
    codes = (frame.f_code for frame, _ in traceback.walk_stack(sys._getframe()))
    return next((c.co_filename for c in codes if c.co_name == "<module>"), file_of(function))


def register(problem: str, part: Algorithm | Heuristic, function: Callable[..., Any]) -> None:
    """Make a plug-in's part known. A notebook may declare one name again, which replaces it."""
    kind = "algorithms" if isinstance(part, Algorithm) else "heuristics"
    key, file = (problem, kind, part.name), declaring_file(function)
    taken = getattr(find_problem(problem), kind).get(part.name)
    built_in = taken is not None and not taken.plugin_digest
    in_notebook = not hasattr(sys.modules.get(function.__module__), "__file__")
    if built_in or (file in _declared[key] and not in_notebook):
        raise PluginError(
            f"{place_of(function)}: the name {part.name!r} is taken by one of the {problem} "
            f"{kind} ({'built in' if built_in else file}); rename the function"
        )
    if in_notebook:
        _declared[key].clear()
    _declared[key][file] = part
    _enter(*key)


def forget(file: str) -> None:
    """Remove all that a file declared."""
    for key, by_file in _declared.items():
        if by_file.pop(file, None):
            _enter(*key)


def _enter(problem: str, kind: str, name: str) -> None:
    """Where several files use one name, each part is known as FILE.NAME."""
    parts, by_file = getattr(find_problem(problem), kind), _declared[problem, kind, name]
    for known in [known for known in parts if known.rpartition(".")[2] == name]:
        del parts[known]
    if len(by_file) == 1:
        [parts[name]] = by_file.values()
        return
    for file, short in _short_names(by_file).items():
        part, full_name = by_file[file], f"{short}.{name}"
        parts[full_name] = replace(part, name=full_name, title=f"{part.title} ({short})")


def _short_names(files: Collection[str]) -> dict[str, str]:
    """Each file's stem, after as many of its folders as it takes to tell them all apart."""
    paths = {file: Path(file).with_suffix("").parts for file in sorted(files)}
    for depth in range(1, max(map(len, paths.values()), default=0) + 1):
        names = {file: "/".join(parts[-depth:]) for file, parts in paths.items()}
        if max(Counter(names.values()).values()) == 1:
            return names
    return {file: file for file in paths}
