"""Loads plug-in files, and enters what they declare among a problem's parts."""

import inspect
import linecache
import sys
import traceback
import types
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from boardsearch.errors import PluginError
from boardsearch.fingerprint import digest, file_digest, plugin_digest
from boardsearch.notation import parse_flag, parse_number, parse_whole
from boardsearch.parts import Algorithm, Heuristic, Parameter, describe
from boardsearch.plugins.faults import blame, file_of, place_of
from boardsearch.problem import find_problem

# These are keys of a solver entry in a config, so a parameter of that name could not be set.
_RESERVED = ("name", "algorithm", "heuristic")
_PARSERS: dict[type, Callable[[Any], Any]] = {
    bool: parse_flag,
    int: lambda value: parse_whole(value, least=-(2**63)),
    float: lambda value: parse_number(value, least=-float("inf")),
    str: str,
}

_loaded: dict[Path, str] = {}
_origins: dict[tuple[str, str, str], str] = {}  # problem, kind and name: the file that declared it


def load_plugin(file: str | Path) -> None:
    """Run a plug-in file, so that its parts can be named. A changed file replaces its old parts."""
    path = Path(file).expanduser().resolve()
    try:
        source = path.read_bytes()
    except OSError as error:
        raise PluginError(f"cannot read the plug-in {file}: {error.strerror}") from None
    if _loaded.get(path) == file_digest(path):
        return
    _forget(str(path))
    linecache.checkcache(str(path))
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    module = types.ModuleType(f"boardsearch_plugin_{digest(path)}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    try:
        # Not `import`: its cached byte code can miss an edit that keeps the size and the second.
        exec(compile(source, str(path), "exec"), vars(module))
    except (Exception, SystemExit) as error:
        _forget(str(path))
        if isinstance(error, PluginError):
            raise
        raise blame(error, str(path), "loading the plug-in") from None
    _loaded[path] = file_digest(path)


def _forget(filename: str) -> None:
    for (problem, kind, name), origin in list(_origins.items()):
        if origin == filename:
            del getattr(find_problem(problem), kind)[name], _origins[problem, kind, name]


def _declaring_file(function: Callable[..., Any]) -> str:
    """The file whose top level is running. The function itself may be from a factory elsewhere."""
    codes = (frame.f_code for frame, _ in traceback.walk_stack(sys._getframe()))
    return next((c.co_filename for c in codes if c.co_name == "<module>"), file_of(function))


def register(problem: str, part: Algorithm | Heuristic, function: Callable[..., Any]) -> None:
    """Make a plug-in's part known. Only a notebook may declare one name again."""
    kind = "algorithms" if isinstance(part, Algorithm) else "heuristics"
    parts, key = getattr(find_problem(problem), kind), (problem, kind, part.name)
    origin = _origins.get(key)
    in_notebook = not hasattr(sys.modules.get(function.__module__), "__file__")
    if part.name in parts and not (origin and in_notebook):
        raise PluginError(
            f"{place_of(function)}: the name {part.name!r} is taken by one of the {problem} "
            f"{kind} ({origin or 'built in'}); rename the function"
        )
    parts[part.name], _origins[key] = part, _declaring_file(function)


def declaration(
    function: Callable[..., Any],
    fixed: tuple[str, ...],
    files: Iterable[str | Path] | str | Path,
    adapter: str,
    setup: Callable[..., Any] | None = None,
) -> dict[str, Any]:
    """What every plug-in part declares. `fixed` names the arguments that its function must take.

    Further arguments, of the function or its `setup`, are parameters and must have defaults.
    """
    arguments = list(inspect.signature(function).parameters.values())
    if len(arguments) < len(fixed) or any(a.default is a.empty for a in arguments[len(fixed) :]):
        raise PluginError(
            f"{place_of(function)}: {function.__name__} must take ({', '.join(fixed)}), "
            "then only parameters with default values"
        )
    defaults = {argument.name: argument.default for argument in arguments[len(fixed) :]}
    if setup:
        defaults = keyword_defaults(setup) | defaults
    return describe(function) | {
        "modules": (adapter,),
        "parameters": tuple(_parameters(function, defaults)),
        "plugin_digest": _digest(function, [files] if isinstance(files, str | Path) else files),
    }


def run_setup(setup: Callable[..., Any], fixed: tuple[Any, ...], params: Mapping[str, Any]) -> Any:
    """Call a plug-in's `setup` with those of the parameters that are its own."""
    try:
        return setup(*fixed, **{name: params[name] for name in keyword_defaults(setup)})
    except (Exception, SystemExit) as error:
        raise blame(error, file_of(setup), setup.__name__) from None


def keyword_defaults(function: Callable[..., Any], after: int = 0) -> dict[str, Any]:
    """The arguments of a function that have defaults, leaving out the first few."""
    arguments = list(inspect.signature(function).parameters.values())[after:]
    return {a.name: a.default for a in arguments if a.default is not a.empty}


def _parameters(function: Callable[..., Any], defaults: Mapping[str, Any]) -> Iterable[Parameter]:
    for name, default in defaults.items():
        if name in _RESERVED:
            raise PluginError(f"{place_of(function)}: a parameter cannot be called {name!r}")
        if type(default) not in _PARSERS:
            raise PluginError(
                f"{place_of(function)}: the default of {name!r} is {default!r}; "
                "it must be a number, a string, True or False"
            )
        yield Parameter(name, default, _PARSERS[type(default)], f"of {function.__name__}")


def _digest(function: Callable[..., Any], files: Iterable[str | Path]) -> str:
    """A hash of the plug-in's file, the modules beside it that it imports, and its data files."""
    sources = list(filter(Path.is_file, map(Path, {_declaring_file(function), file_of(function)})))
    if not sources:
        return digest(function.__code__.co_code)
    hashes = sorted(set(map(plugin_digest, sources)))
    for file in files:
        # The plug-in may open a relative path from either place, so both are hashed.
        found = [
            path for path in (*(one.parent / file for one in sources), Path(file)) if path.is_file()
        ]
        if not found:
            raise PluginError(
                f"{place_of(function)}: the data file {str(file)!r} is neither beside the plug-in "
                "nor in the working directory"
            )
        hashes += sorted(set(map(file_digest, found)))
    return digest(hashes)
