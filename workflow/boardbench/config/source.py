"""A config as it was written: its values, and the file and line that each came from."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from boardbench.config.syntax import Place, find_mistake, stray_word
from boardsearch.base.errors import InputError

_MOST_VALUES = 1_000_000  # YAML aliases can expand a small file to any number of values


class ConfigError(InputError):
    """A fault at a place in the config."""

    def __init__(self, place: Place, message: str) -> None:
        super().__init__(message)
        self.place = place


@contextmanager
def at(*place: str | int) -> Iterator[None]:
    """Re-raise an InputError from the block as a ConfigError, with these keys before its place."""
    try:
        yield
    except InputError as error:
        raise ConfigError(place + getattr(error, "place", ()), str(error)) from None


@dataclass
class Source:
    """The merged values of a config's files, and where each value was written.

    A later file overrides an earlier one, and `--config` values override all files.
    """

    values: dict[str, Any] = field(default_factory=dict)
    origins: dict[Place, str] = field(default_factory=dict)

    @contextmanager
    def explaining(self) -> Iterator[None]:
        """Turn a ConfigError into a message that starts with its file, line and keys."""
        try:
            yield
        except ConfigError as error:
            raise _located(self._origin_of(error.place), error.place, str(error)) from None

    def _origin_of(self, place: Place) -> str:
        """Where a place was written, or else the nearest place around it that was written."""
        prefixes = (place[:length] for length in range(len(place), -1, -1))
        return next(self.origins[prefix] for prefix in prefixes if prefix in self.origins)


def _located(origin: str, place: Place, message: str) -> InputError:
    """An error whose message starts with its file, line and keys."""
    return InputError(": ".join(filter(None, (origin, _format_place(place), message))))


def _format_place(place: Place) -> str:
    """Write a place as a path, such as `experiments.first.solvers[0]`."""
    steps = [f"[{key}]" if isinstance(key, int) else f".{key}" for key in place]
    return "".join(steps).removeprefix(".")


def read_source(files: Sequence[Path], overrides: Mapping[str, Any] | None = None) -> Source:
    """Read YAML files. A key given twice in one mapping is refused."""
    source = Source()
    for file in files:
        name = str(file.relative_to(Path.cwd()) if file.is_relative_to(Path.cwd()) else file)
        source.origins[()] = name
        _merge(source.values, _read(file, name, source.origins))
    for key in overrides or {}:
        source.origins = {
            place: line for place, line in source.origins.items() if place[:1] != (key,)
        }
        source.origins[(key,)] = "--config"
    _merge(source.values, overrides or {})
    return source


def _read(file: Path, name: str, origins: dict[Place, str]) -> dict[str, Any]:
    """Read the values of one file, and add the line of each value to `origins`."""

    def value_of(node: yaml.Node, place: Place) -> Any:
        if len(origins) > _MOST_VALUES or len(place) > 20:
            raise InputError(
                f"{name}: it is too large or too deeply nested; look for an alias loop"
            )
        if isinstance(node, yaml.MappingNode):
            _check_keys(node, name, place)
            loader.flatten_mapping(node)
            children: dict[Any, yaml.Node] = {str(key.value): value for key, value in node.value}
            lines = {str(key.value): key.start_mark.line for key, _ in node.value}
        elif isinstance(node, yaml.SequenceNode):
            children = dict(enumerate(node.value))
            lines = {index: child.start_mark.line for index, child in children.items()}
        elif node.tag.endswith(":null"):
            return None
        else:
            return node.value if node.tag.endswith(":str") else _scalar(node.value)
        origins.update({(*place, key): f"{name}, line {line + 1}" for key, line in lines.items()})
        values = {key: value_of(child, (*place, key)) for key, child in children.items()}
        return values if isinstance(node, yaml.MappingNode) else list(values.values())

    try:
        data = file.read_bytes().replace("\u00a0".encode(), b" ")
        loader = yaml.SafeLoader(data)
        root = loader.get_single_node()
        values = value_of(root, ()) if root else {}
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror}") from None
    except RecursionError:
        raise InputError(f"{name}: its brackets are too deeply nested") from None
    except yaml.MarkedYAMLError as error:
        mistake = find_mistake(data.decode(loader.encoding).removeprefix("\ufeff"), error)
        raise _located(f"{name}, line {mistake.line}", mistake.place, mistake.message) from None
    except yaml.YAMLError:
        raise InputError(f"{name}: this is not UTF-8 text; save it as that") from None
    if not isinstance(values, dict):
        raise InputError(f"{name}: a config is a mapping with instance_sets and experiments")
    return values


def _scalar(text: str) -> object:
    """Parse a number or a flag, if it would be written back the same; otherwise keep the text.

    YAML would read 010 as 8, 2026.10 as 2026.1 and off as False, even where they are names. A key
    that wants a number or a flag reads it from the text.
    """
    with suppress(ValueError):
        value = json.loads(text)
        if json.dumps(value, allow_nan=False) == text and isinstance(value, int | float):
            return value
    return text


def read_overrides(parsed: Mapping[str, Any], written: Iterable[str]) -> dict[str, Any]:
    """Correct Snakemake's parse of `--config KEY=VALUE`, using the arguments as they were written.

    Snakemake leaves null as a word, and makes a number of whatever looks like one.
    """
    texts = {}
    for argument in written:
        key, _, text = argument.partition("=")
        texts[key] = text.strip("'\"")
    overrides: dict[str, Any] = {}
    for key, value in parsed.items():
        if isinstance(value, int | float):
            overrides[key] = _scalar(texts.get(key, str(value)))
        else:
            overrides[key] = _with_nulls(value)
    return overrides


def _with_nulls(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _with_nulls(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return list(map(_with_nulls, value))
    return None if value in ("null", "Null", "NULL", "~") else value


def _check_keys(node: yaml.MappingNode, name: str, place: Place) -> None:
    """Refuse a key that is given twice, and a word that YAML takes for a key by mistake."""
    if getattr(node, "checked", False):
        return  # reached again through an alias; by now it also has the keys that `<<` merged in
    node.checked = True  # type: ignore[attr-defined]
    if stray := stray_word(node):
        raise _located(f"{name}, line {stray.line}", place + stray.place, stray.message)
    seen: dict[str, int] = {}
    for key, _ in node.value:
        line = key.start_mark.line + 1
        if str(key.value) in seen:
            raise _located(
                f"{name}, line {line}",
                place,
                f"the key {key.value!r} is given twice (also on line {seen[str(key.value)]}); "
                "keep one, or see whether an indent or the dash of a list's item is missing",
            )
        seen[str(key.value)] = line


def _merge(into: dict[str, Any], other: Mapping[str, Any]) -> None:
    for key, value in other.items():
        if isinstance(value, Mapping) and isinstance(into.get(key), dict):
            _merge(into[key], value)
        else:
            into[key] = value
