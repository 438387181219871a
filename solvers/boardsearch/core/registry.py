"""The one registry of algorithms, heuristics and the rest, for built-in ones and plug-ins alike.

A component belongs to a scope: one problem, or ANY_DOMAIN. Its decorator registers it. A built-in
component is declared in the folder of its scope and kind, such as `tiles/heuristics/`, so adding
one means adding a file.
"""

import importlib
import pkgutil
import sys
import traceback
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from contextvars import ContextVar
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from boardsearch.base.errors import InputError, PluginError, file_of, place_of, unknown
from boardsearch.core.components import Algorithm, Component, Generator, Heuristic, Twin, describe

Kind = TypeVar("Kind", bound=Component)

ANY_DOMAIN = "search"
BUILT_IN = "builtin"  # as in builtin.astar, which no plug-in's astar can be mistaken for
_PROBLEMS = "problems"  # the kind of a problem, whose name no two files may share
_LIBRARY = Path(__file__).parent.parent


class _Key(NamedTuple):
    name: str
    file: str  # the file that declared the component
    # The file cannot tell this: a user's problem gets built-in parts, which its own file declares.
    from_plugin: bool


class PlannedName(NamedTuple):
    """What a plan calls one of a plug-in's components."""

    file: Path
    plugin_digest: str | None  # tells the file's own component from one that it imports
    kind: str
    name: str


_planned_names: dict[PlannedName, str] = {}  # each key has the bare name
_declared = defaultdict[tuple[str, str], dict[_Key, Any]](dict)  # by scope and kind
# The real path of the plug-in file that is being loaded.
loading_plugin = ContextVar[Path | None]("loading_plugin", default=None)


def components(kind: type[Kind], *scopes: str) -> dict[str, Kind]:
    """The components of a kind in these scopes, by name.

    The built-in ones come first, sorted by name, and then the plug-ins as they were declared. A
    plug-in that shares its name with another, or with a built-in component, is known as FILE.NAME.
    A plug-in that is being loaded does not see other files' components whose names are shared, so
    its own names mean the same whichever files were loaded before it.
    """
    found: dict[str, Kind] = _by_name(kind.kind, scopes, loading_plugin.get())
    return found


@cache
def _by_name(kind: str, scopes: tuple[str, ...], loading: Path | None) -> dict[str, Any]:
    for scope in scopes:
        _import_built_in(scope, kind)
    declared: dict[_Key, Component] = {}
    for scope in scopes:
        declared |= _declared[scope, kind]
    built_in: dict[str, Component] = {}
    plugins = defaultdict[str, dict[str, Component]](dict)  # by name, then by file
    for key, component in declared.items():
        if key.from_plugin:
            plugins[key.name][key.file] = component
        else:
            built_in[key.name] = component
    found = {name: built_in[name] for name in sorted(built_in)}
    for name, by_file in plugins.items():
        # An instance set has just one generator, so a plug-in's generator replaces a built-in one.
        is_built_in_name = name in built_in and kind != Generator.kind
        visible = by_file
        if loading and kind != _PROBLEMS and (is_built_in_name or len(by_file) > 1):
            visible = {file: one for file, one in by_file.items() if one.file == loading}
        if len(visible) == 1 and not is_built_in_name:
            [found[name]] = visible.values()
        else:
            found |= _named_after_files(name, visible)
    if loading:
        return found
    renamed = (_with_planned_name(component) for component in found.values())
    return {component.name: component for component in renamed}


def _with_planned_name(component: Component) -> Component:
    if component.file is None:
        return component
    bare_name = component.name.rpartition(".")[2]
    key = PlannedName(component.file, component.plugin_digest, component.kind, bare_name)
    return replace(component, name=_planned_names.get(key, component.name))


def use_planned_names(names: Iterable[PlannedName]) -> None:
    """Give components the names that they had in a process which had loaded more plug-ins."""
    for planned in names:
        _planned_names[planned._replace(name=planned.name.rpartition(".")[2])] = planned.name
    _by_name.cache_clear()


def _named_after_files(name: str, by_file: Mapping[str, Component]) -> dict[str, Component]:
    """Plug-in components that share a name, each renamed to FILE.NAME."""
    short_names = _short_names([*by_file, BUILT_IN])
    renamed = {}
    for file in sorted(by_file):
        component = by_file[file]
        full_name = f"{short_names[file]}.{name}"
        title = f"{component.title} ({short_names[file]})"
        renamed[full_name] = replace(component, name=full_name, title=title)
    return renamed


@cache
def _import_built_in(scope: str, kind: str) -> None:
    for module in pkgutil.iter_modules([str(_LIBRARY / scope / kind)]):
        importlib.import_module(f"boardsearch.{scope}.{kind}.{module.name}")


def namesakes(name: str, known: Mapping[str, Component]) -> list[str]:
    """The components that a user may mean by a name, which may be FILE.NAME or builtin.NAME."""
    source, _, bare_name = name.rpartition(".")
    if source == BUILT_IN:
        return [key for key, one in known.items() if key == bare_name and not one.plugin_digest]
    found = [key for key in known if name in (key, key.rpartition(".")[2])]
    if found or not source:
        return found
    # FILE.NAME also means a component that needs no prefix, as no other file declares its name.
    only = known.get(bare_name)
    is_from_source = only and only.file and is_called(only.file, source)
    return [bare_name] if is_from_source else []


def is_called(file: Path, short_name: str) -> bool:
    """Whether this is the file that the FILE of a name FILE.NAME stands for."""
    return file.as_posix().endswith(f"/{short_name}.py")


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
    """Whether the library itself is declaring a function, which must also be its own."""
    files = file_of(function), declaring_file(function)
    return all(Path(file).is_relative_to(_LIBRARY) for file in files)


def declaring_file(function: Callable[..., Any]) -> str:
    """The file that is declaring a function now: the innermost one whose top level is running.

    The function itself may be defined elsewhere, if a factory in another file made it.
    """
    for frame, _ in traceback.walk_stack(sys._getframe()):
        if frame.f_code.co_name == "<module>":
            return frame.f_code.co_filename
    return file_of(function)


def register(scope: str, component: Component, function: Callable[..., Any]) -> None:
    """Add a component. If a notebook declares a name again, the new component replaces the old."""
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
            f"{component.kind} in {Path(key.file).name}; rename the function"
        )
    declared[key] = replace(component, file=loading_plugin.get()) if key.from_plugin else component
    _by_name.cache_clear()


def declared_by(file: Path) -> list[Component]:
    """All that a loaded plug-in has declared, itself or through the modules that it imports."""
    everything = (one for declared in _declared.values() for one in declared.values())
    return [one for one in everything if one.file == file]


def forget(file: str) -> None:
    """Remove every component that a file declared."""
    for declared in _declared.values():
        for key in [key for key in declared if key.file == file]:
            del declared[key]
    for planned in [planned for planned in _planned_names if planned.file == Path(file)]:
        del _planned_names[planned]
    _by_name.cache_clear()


def _short_names(files: Collection[str]) -> dict[str, str]:
    """Each file's stem, after as many of its folders as it takes to tell them all apart."""
    paths = {file: Path(file).with_suffix("").parts for file in sorted(files)}
    deepest = max(map(len, paths.values()), default=0)
    for depth in range(1, deepest + 1):
        names = {file: "/".join(parts[-depth:]) for file, parts in paths.items()}
        if max(Counter(names.values()).values()) == 1:
            return names
    return {file: file for file in paths}


def _declarer(kind: type[Kind], field: str) -> Callable[..., Callable[[Callable[..., Any]], Kind]]:
    """Make a decorator that registers a built-in component, with the function as its `field`."""

    def with_declarations(**declared: Any) -> Callable[[Callable[..., Any]], Kind]:
        def declare(function: Callable[..., Any]) -> Kind:
            fields: dict[str, Any] = describe(function) | declared | {field: function}
            component = kind(**fields)
            scope = function.__module__.split(".")[1]  # the module is boardsearch.SCOPE.KIND.NAME
            register(scope, component, function)
            return component

        return declare

    return with_declarations


# Decorators for a problem's own kernels. The function's name and docstring describe the component.
algorithm = _declarer(Algorithm, "search")
heuristic = _declarer(Heuristic, "prepare")
twin = _declarer(Twin, "search")
