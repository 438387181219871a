"""JSON and JSON Lines, read as a table: each object that has the required key is a row."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from boardsearch.core.errors import InputError
from boardsearch.files.columns import Columns, Row
from boardsearch.files.lines import LineError
from boardsearch.files.notes import FileLog

_OBJECT_FIRST = re.compile(r'(\s*(#|//).*\n)*[\s\[]*\{\s*"')
_STRING = re.compile(r'("(?:[^"\\]|\\.)*")(\s*:)?')
_SPACE = re.compile(r"\s*")


@dataclass(frozen=True)
class Document:
    """The top-level values of a file, and every key in it after its line."""

    values: list[Any]
    keys: list[tuple[int, str]]


def parse(lines: Sequence[str]) -> Document | None:
    """None unless the file starts with an object, or with a list of them."""
    text = "\n".join(lines).strip(" \t")
    if not _OBJECT_FIRST.match(text):
        return None
    values, at, decoder = [], 0, json.JSONDecoder()
    try:
        while (space := _SPACE.match(text, at)) and space.end() < len(text):
            value, at = decoder.raw_decode(text, space.end())
            values.append(value)
    except json.JSONDecodeError as error:
        raise LineError(error.lineno, f"this is not valid JSON: {error.msg.lower()}") from None
    except (RecursionError, ValueError):
        raise InputError("its JSON is nested too deeply, or has too long a number") from None
    keys, line, at = [], 1, 0
    for match in _STRING.finditer(text):
        if match[2]:
            line, at = line + text.count("\n", at, match.start()), match.start()
            keys.append((line, json.loads(match[1])))
    return Document(values, keys)


def read_rows(document: Document, columns: Columns, log: FileLog) -> Iterator[Row]:
    """The rows, each at the line of its required key."""
    names = [columns.name_of(key) for _, key in document.keys]
    columns.describe("JSON with the key", names, log)
    lines = [line for line, key in document.keys if columns.name_of(key) == columns.required]
    objects = list(_objects(document.values, columns))
    if len(objects) != len(lines):
        raise InputError(f"an object has the key {columns.required!r} twice, or inside itself")
    for line, fields in zip(lines, objects, strict=True):
        if not _holds_several(value := fields[columns.required]):
            yield columns.row(line, fields)
        else:
            shared = fields | {"id": None}
            yield from (columns.row(line, shared | {columns.required: one}) for one in value)


def _objects(value: Any, columns: Columns) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict):
        fields = {columns.name_of(key): item for key, item in value.items()}
        if columns.required in fields:
            yield fields
        else:
            for item in value.values():
                yield from _objects(item, columns)
    elif isinstance(value, list):
        found = [list(_objects(item, columns)) for item in value]
        if any(found) and not all(found):
            raise InputError(f"item {found.index([]) + 1} has no key {columns.required!r}")
        yield from (one for some in found for one in some)


def _holds_several(value: Any) -> bool:
    """Whether a value is a list of boards. Those share numbers; the rows of one board do not."""
    if not (isinstance(value, list) and value):
        return False
    numbers = [set(re.findall(r"\d+", str(item))) for item in value]
    return len(set.intersection(*numbers)) >= 3
