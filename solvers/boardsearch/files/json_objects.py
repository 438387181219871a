"""JSON and JSON Lines, read as a table: each object that has the required key is a row."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from boardsearch.base.errors import InputError
from boardsearch.files.columns import Columns, Row
from boardsearch.files.lines import LineError
from boardsearch.files.notes import FileLog, quoted

_OBJECT_FIRST = re.compile(r'(\s*(#|//|%).*\n)*[\s\[]*\{\s*"')
_STRING = re.compile(r'("(?:[^"\\]|\\.)*")(\s*:)?')
_CODE = re.compile(r'(?:"(?:[^"\\]|\\.)*"?|[^"#%/]+|/(?!/))*')  # a line up to its comment
_SPACE = re.compile(r"\s*")


@dataclass(frozen=True)
class Document:
    """The top-level values of a file, and every key in it after its line."""

    values: list[Any]
    keys: list[tuple[int, str]]
    comments: list[str]  # one for each line


def parse(lines: Sequence[str]) -> Document | None:
    """None unless the file starts with an object, or with a list of them."""
    if not _OBJECT_FIRST.match("\n".join(lines)):
        return None
    parts = [_split_comment(line) for line in lines]
    text = "\n".join(code for code, _ in parts)
    values = []
    at = 0
    decoder = json.JSONDecoder()
    try:
        while (space := _SPACE.match(text, at)) and space.end() < len(text):
            value, at = decoder.raw_decode(text, space.end())
            values.append(value)
    except json.JSONDecodeError as error:
        raise LineError(error.lineno, f"this is not valid JSON: {error.msg.lower()}") from None
    except (RecursionError, ValueError):
        raise InputError("its JSON is nested too deeply, or has too long a number") from None
    keys = []
    line = 1
    at = 0
    for match in _STRING.finditer(text):
        if match[2]:
            line = line + text.count("\n", at, match.start())
            at = match.start()
            keys.append((line, json.loads(match[1])))
    return Document(values, keys, [comment for _, comment in parts])


def _split_comment(line: str) -> tuple[str, str]:
    end = match.end() if (match := _CODE.match(line)) else 0
    return line[:end], line[end:]


def read_rows(document: Document, columns: Columns, log: FileLog) -> Iterator[Row]:
    """The rows, each at the line of its required key."""
    names = [columns.name_of(key) for _, key in document.keys]
    if columns.required not in names:
        raise InputError(columns.missing((key for _, key in document.keys), "key"))
    lines = [line for line, key in document.keys if columns.name_of(key) == columns.required]
    unread: dict[str, Any] = {}
    objects = list(_objects(document.values, columns, {}, unread))
    log.unread += [(line, f"{key}: {unread[key]}") for line, key in document.keys if key in unread]
    if len(objects) != len(lines):
        raise InputError(f"an object has the key {columns.required!r} twice, or inside itself")
    in_rows = list(dict.fromkeys(name for fields in objects for name in fields))
    columns.check(in_rows, lines[0])
    columns.describe("JSON with the key", names, log)
    log.state("ignored", *(quoted(name) for name in names if name and name not in in_rows))
    for line, comment in enumerate(document.comments, 1):
        log.skip(line, comment)
    for line, fields in zip(lines, objects, strict=True):
        if not holds_several(value := fields[columns.required]):
            yield columns.row(line, fields)
        else:
            shared = fields | {"id": None}
            yield from (columns.row(line, shared | {columns.required: one}) for one in value)


def _objects(
    value: Any, columns: Columns, defaults: dict[str, Any], unread: dict[str, Any]
) -> Iterator[dict[str, Any]]:
    """The rows. An optional key of an object is the default for the rows inside that object."""
    if isinstance(value, dict):
        fields = {columns.name_of(key): item for key, item in value.items()}
        if columns.required in fields:
            yield fields | {
                name: item for name, item in defaults.items() if fields.get(name) in (None, "")
            }
        else:
            given = {
                name: item
                for key, item in value.items()
                if (name := columns.name_of(key)) in columns.optional and _is_default(item)
            }
            for key, item in value.items():
                rows = list(_objects(item, columns, defaults | given, unread))
                if not rows and columns.name_of(key) not in given:
                    unread[key] = item
                yield from rows
    elif isinstance(value, list):
        found = [list(_objects(item, columns, defaults, unread)) for item in value]
        if any(found) and not all(found):
            raise InputError(f"item {found.index([]) + 1} has no key {columns.required!r}")
        yield from (one for some in found for one in some)


def _is_default(value: Any) -> bool:
    """Whether a value is neither empty nor made of objects, as the rows under `tasks` are."""
    if isinstance(value, list):
        return all(map(_is_default, value))
    return value not in (None, "") and not isinstance(value, dict)


def holds_several(value: Any) -> bool:
    """Whether a value is a list of boards. Those share numbers; the rows of one board do not."""
    if not (isinstance(value, list) and value):
        return False
    numbers = [set(re.findall(r"\d+", str(item))) for item in value]
    return len(set.intersection(*numbers)) >= 3
