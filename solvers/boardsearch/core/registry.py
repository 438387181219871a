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
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from boardsearch.base.errors import InputError, PluginError, file_of, place_of, unknown
from boardsearch.core.components import Algorithm, Component, Generator, Heuristic, Twin, describe

Kind = TypeVar("Kind", bound=Component)

ANY_DOMAIN = "search"
BUILT_IN = "builtin"  # as in builtin.astar, which no plug-in's astar can be mistaken for
_LIBRARY = Path(__file__).parent.parent


class _Key(NamedTuple):
    name: str
    file: str  # that declared it
    from_plugin: bool  # a user's problem has built-in parts too, which its file declares


_declared = defaultdict[tuple[str, str], dict[_Key, Any]](dict)  # by scope and kind


def components(kind: type[Kind], *scopes: str) -> dict[str, Kind]:
    """By name: the built-in ones in order of their names, then the plug-ins as they were declared.

    A plug-in that shares its name with another, or with a built-in one, is known as FILE.NAME.
    """
    found: dict[str, Kind] = _by_name(kind.kind, scopes)
    return found


@cache
def _by_name(kind: str, scopes: tuple[str, ...]) -> dict[str, Any]:
    for scope in scopes:
        _import_built_in(scope, kind)
    declared = {key: one for scope in scopes for key, one in _declared[scope, kind].items()}
    built_in = {key.name: one for key, one in declared.items() if not key.from_plugin}
    by_file = defaultdict[str, dict[str, Component]](dict)
    for key, component in declared.items():
        if key.from_plugin:
            by_file[key.name][key.file] = component
    found = {name: built_in[name] for name in sorted(built_in)}
    for name, namesakes in by_file.items():
        # A set has one generator, so there a plug-in's takes the place of a built-in one.
        if len(namesakes) == 1 and (name not in built_in or kind == Generator.kind):
            [found[name]] = namesakes.values()
            continue
        short_names = _short_names([*namesakes, BUILT_IN])
        for file in sorted(namesakes):
            component = namesakes[file]
            full_name = f"{short_names[file]}.{name}"
            title = f"{component.title} ({short_names[file]})"
            found[full_name] = replace(component, name=full_name, title=title)
    return found


@cache
def _import_built_in(scope: str, kind: str) -> None:
    for module in pkgutil.iter_modules([str(_LIBRARY / scope / kind)]):
        importlib.import_module(f"boardsearch.{scope}.{kind}.{module.name}")


def namesakes(name: str, known: Mapping[str, Component]) -> list[str]:
    """The components that a user may mean by a name, which may be FILE.NAME or builtin.NAME."""
    source, _, bare_name = name.rpartition(".")
    if source == BUILT_IN:
        return [key for key, one in known.items() if key == bare_name and not one.plugin_digest]
    return [key for key in known if name in (key, key.rpartition(".")[2])]


def find_in(known: Mapping[str, Kind], kind: str, name: str) -> Kind:
    """The one component that a name can mean, or an InputError with the names to choose from."""
    meant = namesakes(name, known)
    if not meant:
        raise unknown(kind, name, known)
    if len(meant) > 1:
        choices = [key if known[key].plugin_digest else f"{BUILT_IN}.{key}" for key in meant]
        raise InputError(f"more than one {kind} is called {name!r}; write {' or '.join(choices)}")
    return known[meant[0]]


def is_built_in(function: Callable[..., Any]) -> bool:
    """Whether a function is the library's own."""
    return Path(file_of(function)).is_relative_to(_LIBRARY)


def declaring_file(function: Callable[..., Any]) -> str:
    """The file whose top level is running. The function itself may be from a factory elsewhere."""
    codes = (frame.f_code for frame, _ in traceback.walk_stack(sys._getframe()))
    return next((c.co_filename for c in codes if c.co_name == "<module>"), file_of(function))


def register(scope: str, component: Component, function: Callable[..., Any]) -> None:
    """Make a component known. A notebook may declare one name again, which replaces it."""
    key = _Key(component.name, declaring_file(function), bool(component.plugin_digest))
    declared = _declared[scope, component.kind]
    in_notebook = not hasattr(sys.modules.get(function.__module__), "__file__")
    if key.from_plugin and in_notebook:
        for other in list(declared):
            if other.name == key.name and other.from_plugin:
                del declared[other]
    elif key.from_plugin and key in declared:
        raise PluginError(
            f"{place_of(function)}: the name {key.name!r} is taken by another of the "
            f"{component.kind} in {key.file}; rename the function"
        )
    declared[key] = component
    _by_name.cache_clear()


def forget(file: str) -> None:
    """Remove all that a file declared."""
    for declared in _declared.values():
        for key in [key for key in declared if key.file == file]:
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
