"""Loads plug-in files, and reads what their functions declare."""

import glob
import inspect
import linecache
import re
import sys
import traceback
import types
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import chdir, contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from boardsearch.base.errors import InputError, PluginError, blame, file_of, place_of
from boardsearch.base.notation import parse_flag, parse_integer, parse_number, parse_path
from boardsearch.cache.fingerprint import code_digest, with_helpers
from boardsearch.cache.hashing import checksum, digest
from boardsearch.core.components import Parameter, describe
from boardsearch.core.counters import checked_names
from boardsearch.core.registry import declaring_file, forget, is_built_in, loading_plugin
from boardsearch.plugins import data_files
from boardsearch.runtime import helpers
from boardsearch.runtime.seeding import keep, seeded

Files = Iterable[str | Path] | str | Path  # data files that a plug-in's results depend on

# These are keys of a solver entry in a config, so a parameter of that name could not be set.
SOLVER_KEYS = ("name", "algorithm", "heuristic")
_PARSERS: dict[type, Callable[[Any], Any]] = {
    bool: parse_flag,
    int: lambda value: _parse_like_int(value),
    float: lambda value: parse_number(value, least=-float("inf")),
    str: str,
}

# Seeds the random numbers that a file draws at its top level, so every process gets the same ones.
LOADING_SEED = 0
LOAD_SECONDS = 10.0  # by default, for a file that a glob matched

_loaded: dict[Path, str] = {}  # the checksum of each plug-in file, as it was when loaded


def is_glob(pattern: str | Path) -> bool:
    """Whether a name stands for the files that it matches, and not for one file of that name."""
    return glob.has_magic(str(pattern)) and not parse_path(pattern).exists()


def plugin_files(pattern: str | Path) -> list[Path]:
    """The file of this name, or else the Python files that the name matches as a glob, sorted."""
    if not is_glob(pattern):
        return [parse_path(pattern).absolute()]
    matches = glob.glob(str(parse_path(pattern)), recursive=True)  # noqa: PTH207
    files = sorted(Path(match).absolute() for match in matches if match.endswith(".py"))
    if not files:
        raise PluginError(f"no Python file matches {pattern}")
    return files


def load_plugin(file: str | Path) -> None:
    """Run a plug-in file, so that its parts can be named. A changed file replaces its old parts."""
    path = parse_path(file).resolve()
    if path.is_dir():
        raise PluginError(f'{file} is a folder; for its files, write "{file}/*.py"')
    try:
        source = path.read_bytes()
    except OSError as error:
        raise PluginError(f"cannot read the plug-in {file}: {error.strerror}") from None
    if _loaded.get(path) == checksum(path):
        return
    unload_plugin(path)
    linecache.checkcache(str(path))
    helpers.add_plugin(path)
    module = types.ModuleType(f"boardsearch_plugin_{digest(path)}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    token = loading_plugin.set(path)
    try:
        # `import` would use cached byte code, which misses an edit that is made within the same
        # second and leaves the file's size unchanged.
        with data_files.loading(path), seeded(LOADING_SEED), _as_a_script(path):
            exec(compile(source, str(path), "exec"), vars(module))
    except (Exception, SystemExit) as error:
        unload_plugin(path)
        if isinstance(error, PluginError):
            raise
        fault = blame(error, str(path), "loading the plug-in")
        raise PluginError(f"{fault}{_mend_of(error, path)}") from None
    finally:
        loading_plugin.reset(token)
    _loaded[path] = checksum(path)


@contextmanager
def _as_a_script(path: Path) -> Iterator[None]:
    """Give a file the same arguments in every process, and undo the settings that harm other code.

    Those are the working directory, NumPy's handling of errors, and a lower limit on recursion.
    """
    arguments = sys.argv
    recursion_limit = sys.getrecursionlimit()
    sys.argv = [str(path)]
    try:
        with chdir(Path.cwd()), np.errstate():
            yield
    finally:
        sys.setrecursionlimit(max(recursion_limit, sys.getrecursionlimit()))
        sys.argv = arguments


def _mend_of(error: BaseException, path: Path) -> str:
    """Advice to append to an error that came from a decorator without brackets; or else nothing."""
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.line or "" for frame in frames if frame.filename == str(path)]
    if isinstance(error, TypeError) and lines and re.fullmatch(r"@[\w.]+", lines[-1]):
        return f"; write it with brackets, as {lines[-1]}()"
    return ""


def unload_plugin(file: str | Path) -> None:
    """Remove every component that a plug-in file declared."""
    path = parse_path(file).resolve()
    _loaded.pop(path, None)
    helpers.remove_plugin(path)
    data_files.forget(path)
    forget(str(path))


def declaration(
    function: Callable[..., Any],
    fixed: tuple[str, ...],
    files: Files,
    adapter: str,
    *setups: Callable[..., Any] | None,
    described: Sequence[Parameter] = (),
    reserved: Collection[str] = SOLVER_KEYS,
) -> dict[str, Any]:
    """The fields of `Component` that every decorated function gets, as keyword arguments.

    `fixed` names the arguments that the function must take. Further arguments, of the function or
    its `setups`, are parameters. They must have defaults, unless they are `described`. `adapter` is
    the library module that wraps the function.
    """
    arguments = arguments_of(function)
    known = {parameter.name: parameter for parameter in described}
    further = arguments[len(fixed) :]
    lacks_default = any(one.default is one.empty and one.name not in known for one in further)
    if len(arguments) < len(fixed) or lacks_default:
        raise PluginError(
            f"{place_of(function)}: {function.__name__} must take ({', '.join(fixed)}), "
            "then only parameters with default values"
        )
    defaults = {argument.name: argument.default for argument in further}
    for setup in filter(None, setups):
        defaults = keyword_defaults(setup) | defaults
    parameters = (
        known.get(name) or parameter_of(function, name, default, reserved)
        for name, default in defaults.items()
    )
    return describe(function) | {
        "modules": (adapter, function.__module__) if is_built_in(function) else (adapter,),
        "parameters": tuple(parameters),
        "functions": (function, *filter(None, setups)),
        "plugin_digest": plugin_digest_of(function, files),
    }


def counter_names(function: Callable[..., Any], names: Iterable[str]) -> tuple[str, ...]:
    """The checked names of a function's own counters."""
    try:
        return checked_names(names)
    except (InputError, TypeError) as error:
        raise PluginError(
            f"{place_of(function)}: the counters of {function.__name__}: {error}"
        ) from None


def run_setup(setup: Callable[..., Any], fixed: tuple[Any, ...], params: Mapping[str, Any]) -> Any:
    """Call a plug-in's `setup` with the fixed arguments, and the parameters that it declares."""
    try:
        made = setup(*fixed, **own_params(setup, params))
    except (Exception, SystemExit) as error:
        raise blame(error, file_of(setup), setup.__name__) from None
    keep(made)
    return made


def call_plain(function: Callable[..., Any], *arguments: Any, **params: Any) -> Any:
    """Call a function as plain Python. An InputError is its way to refuse a user's input.

    Any other exception becomes a PluginError that quotes the function's line.
    """
    try:
        return function(*arguments, **params)
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        raise blame(error, file_of(function), function.__name__) from None


def gathered(function: Callable[..., Any], returned: Any) -> list[Any]:
    """The items that a function has returned. If it is a Python generator, this runs it."""
    try:
        return list(returned)
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        raise blame(error, file_of(function), function.__name__) from None


def own_params(function: Callable[..., Any], params: Mapping[str, Any]) -> dict[str, Any]:
    """Those of the parameters for which a function has an argument with a default."""
    return {name: params[name] for name in keyword_defaults(function) if name in params}


@lru_cache(maxsize=1024)
def arguments_of(function: Callable[..., Any]) -> tuple[inspect.Parameter, ...]:
    """A function's arguments. They are kept, since finding them takes longer than a short run."""
    return tuple(inspect.signature(function).parameters.values())


def keyword_defaults(function: Callable[..., Any], after: int = 0) -> dict[str, Any]:
    """The defaults of a function's arguments by name, leaving out the first `after` arguments."""
    arguments = arguments_of(function)[after:]
    return {a.name: a.default for a in arguments if a.default is not a.empty}


def requires_argument(function: Callable[..., Any], position: int, name: str) -> bool:
    """Whether a function's argument at this position has this name, and no default."""
    arguments = arguments_of(function)
    if position >= len(arguments):
        return False
    argument = arguments[position]
    return argument.name == name and argument.default is argument.empty


def parameter_of(
    function: Callable[..., Any], name: str, default: object, reserved: Collection[str]
) -> Parameter:
    """The parameter for an argument that has a default. The default's type picks the parser."""
    if name in reserved:
        raise PluginError(f"{place_of(function)}: a parameter cannot be called {name!r}")
    if type(default) not in _PARSERS:
        raise PluginError(
            f"{place_of(function)}: the default of {name!r} is {default!r}; "
            "it must be a number, a string, True or False"
        )
    return Parameter(name, default, _PARSERS[type(default)], f"of {function.__name__}")


def _parse_like_int(value: object) -> int:
    """Parse a parameter whose default is an integer. For a fraction, say how to allow one."""
    if isinstance(value, float | str) and re.fullmatch(r"-?\d*\.\d*[1-9]\d*", str(value)):
        raise InputError(
            f"{value} is not a whole number; to allow that, write the default like 2.0"
        )
    return parse_integer(value, least=-(2**63))


def plugin_digest_of(function: Callable[..., Any], files: Files) -> str | None:
    """A hash of the plug-in's file, the modules beside it that it imports, and its data files.

    It is None for a function that the library itself declares.
    """
    if is_built_in(function):
        return None
    names = dict.fromkeys([declaring_file(function), file_of(function)])
    sources = [Path(name) for name in names if Path(name).is_file()]
    if not sources:  # the function was typed into a notebook or a prompt
        return checksum(function.__code__.co_code)
    imported = {file for source in sources for file in with_helpers(source)}.difference(sources)
    data = _data_files(function, files, sources)
    return code_digest(*sources, *sorted(imported), *data)


def _data_files(function: Callable[..., Any], files: Files, sources: list[Path]) -> list[Path]:
    """Find the declared data files, beside the plug-in's sources and in the working directory."""
    if isinstance(files, str | Path):
        files = [files]
    data: list[Path] = []
    for file in files:
        # The plug-in may open a relative path from either place, so both are hashed.
        places = [*(source.parent / file for source in sources), Path(file)]
        found = {place.resolve(): place for place in places if place.is_file()}
        if not found:
            raise PluginError(
                f"{place_of(function)}: the data file {str(file)!r} is neither beside the plug-in "
                "nor in the working directory"
            )
        data += found.values()
    return data
