"""The one registry of algorithms, heuristics and the rest, for built-in ones and plug-ins alike.

A component belongs to a scope: one problem, or ANY_DOMAIN. Declaring it registers it. A built-in
one is declared in its scope's folder for its kind, such as `tiles/heuristics/`, so a new one is a
new file.
"""

import importlib
import pkgutil
import sys
import traceback
from collections import Counter, defaultdict
from collections.abc import Callable, Collection
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from boardsearch.core.components import Algorithm, Component, Heuristic, Twin, describe
from boardsearch.core.errors import PluginError, file_of, place_of

Kind = TypeVar("Kind", bound=Component)

ANY_DOMAIN = "search"
_LIBRARY = Path(__file__).parent.parent
# The names that release 0.1.0 refused to plug-ins. A plug-in may take the name of any built-in that
# came later, and then hides it, so that a new release breaks no plug-in.
_RESERVED = {
    ("tiles", "algorithms"): "astar beam bfs bidirectional_bfs classic_astar greedy idastar "
    "idastar_batched reduction",
    ("tiles", "heuristics"): "linear_conflict manhattan misplaced misplaced_with_blank pdb "
    "walking_distance zero",
    ("tiles", "priorities"): "linear",  # which the tuned A* knows by its name
    ("queens", "algorithms"): "backtracking bitmask fast_count forward_checking min_conflicts",
    ("queens", "heuristics"): "in_order mrv mrv_centre",
    ("knight", "algorithms"): "backtracking greedy rotation",
    ("knight", "heuristics"): "fixed pohl random roth squirrel_cull warnsdorff",
}

# By scope and kind, then by name and the file that declared it.
_declared = defaultdict[tuple[str, str], dict[tuple[str, str], Any]](dict)


def components(kind: type[Kind], *scopes: str) -> dict[str, Kind]:
    """By name: the built-in ones in order of their names, then the plug-ins as they were declared.

    Where several files use one name, each is known as FILE.NAME.
    """
    found: dict[str, Kind] = _by_name(kind.kind, scopes)
    return found


@cache
def _by_name(kind: str, scopes: tuple[str, ...]) -> dict[str, Any]:
    for scope in scopes:
        _import_built_in(scope, kind)
    declared = {key: one for scope in scopes for key, one in _declared[scope, kind].items()}
    built_in = {one.name: one for one in declared.values() if not one.plugin_digest}
    by_file = defaultdict[str, dict[str, Component]](dict)
    for (name, file), component in declared.items():
        if component.plugin_digest:
            by_file[name][file] = component
    found = {name: built_in[name] for name in sorted(built_in) if name not in by_file}
    for name, namesakes in by_file.items():
        if len(namesakes) == 1:
            [found[name]] = namesakes.values()
            continue
        for file, short in _short_names(namesakes).items():
            component, full_name = namesakes[file], f"{short}.{name}"
            found[full_name] = replace(
                component, name=full_name, title=f"{component.title} ({short})"
            )
    return found


@cache
def _import_built_in(scope: str, kind: str) -> None:
    for module in pkgutil.iter_modules([str(_LIBRARY / scope / kind)]):
        importlib.import_module(f"boardsearch.{scope}.{kind}.{module.name}")


def released_names(problem: str, kind: str) -> list[str]:
    """Those of the components that release 0.1.0 had, in order."""
    return _RESERVED.get((problem, kind), "").split()


def is_built_in(function: Callable[..., Any]) -> bool:
    """Whether a function is the library's own."""
    return Path(file_of(function)).is_relative_to(_LIBRARY)


def declaring_file(function: Callable[..., Any]) -> str:
    """The file whose top level is running. The function itself may be from a factory elsewhere."""
    codes = (frame.f_code for frame, _ in traceback.walk_stack(sys._getframe()))
    return next((c.co_filename for c in codes if c.co_name == "<module>"), file_of(function))


def register(scope: str, component: Component, function: Callable[..., Any]) -> None:
    """Make a component known. A notebook may declare one name again, which replaces it."""
    name, file = component.name, declaring_file(function)
    declared = _declared[scope, component.kind]
    if component.plugin_digest:
        owner = "tiles" if scope == ANY_DOMAIN else scope
        reserved = name in released_names(owner, component.kind)
        in_notebook = not hasattr(sys.modules.get(function.__module__), "__file__")
        earlier = declared.get((name, file))
        if reserved or (earlier and earlier.plugin_digest and not in_notebook):
            raise PluginError(
                f"{place_of(function)}: the name {name!r} is taken by one of the {scope} "
                f"{component.kind} ({'built in' if reserved else file}); rename the function"
            )
        for key, other in list(declared.items()) if in_notebook else ():
            if other.name == name and other.plugin_digest:
                del declared[key]
    declared[name, file] = component
    _by_name.cache_clear()


def forget(file: str) -> None:
    """Remove all that a file declared."""
    for declared in _declared.values():
        for key in [key for key in declared if key[1] == file]:
            del declared[key]
    _by_name.cache_clear()


def _short_names(files: Collection[str]) -> dict[str, str]:
    """Each file's stem, after as many of its folders as it takes to tell them all apart."""
    paths = {file: Path(file).with_suffix("").parts for file in sorted(files)}
    for depth in range(1, max(map(len, paths.values()), default=0) + 1):
        names = {file: "/".join(parts[-depth:]) for file, parts in paths.items()}
        if max(Counter(names.values()).values()) == 1:
            return names
    return {file: file for file in paths}


def _declarer(kind: type[Kind], field: str) -> Callable[..., Callable[[Callable[..., Any]], Kind]]:
    def with_declarations(**declared: Any) -> Callable[[Callable[..., Any]], Kind]:
        def declare(function: Callable[..., Any]) -> Kind:
            fields: dict[str, Any] = describe(function) | declared | {field: function}
            component = kind(**fields)
            register(function.__module__.split(".")[1], component, function)
            return component

        return declare

    return with_declarations


# Decorators for a problem's own kernels. The function's name and docstring describe the component.
algorithm = _declarer(Algorithm, "search")
heuristic = _declarer(Heuristic, "prepare")
twin = _declarer(Twin, "search")
