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
_STRING = re.compile(r'("(?:[^"\\]|\\.)*")(\s*:)?')  # a string, and its colon if it is a key
_CODE = re.compile(r'(?:"(?:[^"\\]|\\.)*"?|[^"#%/]+|/(?!/))*')  # a line up to its comment
_SPACE = re.compile(r"\s*")


@dataclass(frozen=True)
class Document:
    """A parsed JSON file."""

    values: list[Any]  # the top-level values
    keys: list[tuple[int, str]]  # every key at any depth, as (line number, key)
    comments: list[str]  # one for each line


def parse(lines: Sequence[str]) -> Document | None:
    """Parse a file as JSON. None unless it starts with an object, or with a list of objects."""
    if not _OBJECT_FIRST.match("\n".join(lines)):
        return None
    parts = [_split_comment(line) for line in lines]
    text = "\n".join(code for code, _ in parts)
    values = _top_level_values(text)
    comments = [comment for _, comment in parts]
    return Document(values, _keys_with_lines(text), comments)


def _top_level_values(text: str) -> list[Any]:
    """The values of a text that has one or more, with only white space between them."""
    values = []
    decoder = json.JSONDecoder()
    position = _after_space(text, 0)
    try:
        while position < len(text):
            value, end = decoder.raw_decode(text, position)
            values.append(value)
            position = _after_space(text, end)
    except json.JSONDecodeError as error:
        raise LineError(error.lineno, f"this is not valid JSON: {error.msg.lower()}") from None
    except (RecursionError, ValueError):
        raise InputError("its JSON is nested too deeply, or has too long a number") from None
    return values


def _after_space(text: str, position: int) -> int:
    space = _SPACE.match(text, position)
    return space.end() if space else position


def _keys_with_lines(text: str) -> list[tuple[int, str]]:
    """Every key of a valid JSON text, as (line number, key)."""
    keys = []
    line = 1
    counted_to = 0  # the position up to which line breaks have been counted
    for match in _STRING.finditer(text):
        string, colon = match.groups()
        if colon:
            line += text.count("\n", counted_to, match.start())
            counted_to = match.start()
            keys.append((line, json.loads(string)))
    return keys


def _split_comment(line: str) -> tuple[str, str]:
    """The part of a line before its comment, and the comment."""
    match = _CODE.match(line)
    end = match.end() if match else 0
    return line[:end], line[end:]


def read_rows(document: Document, columns: Columns, log: FileLog) -> Iterator[Row]:
    """The rows, each at the line of its required key."""
    names = [columns.name_of(key) for _, key in document.keys]
    if columns.required not in names:
        raise InputError(columns.missing((key for _, key in document.keys), "key"))
    lines = [line for line, key in document.keys if columns.name_of(key) == columns.required]
    unread: dict[str, Any] = {}
    try:
        objects = list(_objects(document.values, columns, {}, unread))
    except RecursionError:
        raise InputError("its JSON is nested too deeply") from None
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
        value = fields[columns.required]
        if holds_several(value):
            shared = fields | {"id": None}
            for board in value:
                yield columns.row(line, shared | {columns.required: board})
        else:
            yield columns.row(line, fields)


def _objects(
    value: Any, columns: Columns, defaults: dict[str, Any], unread: dict[str, Any]
) -> Iterator[dict[str, Any]]:
    """The objects within a value that have the required key, and so are rows.

    An optional key of an enclosing object is the default for the rows inside that object. Keys that
    are neither defaults nor contain rows are added to `unread`.
    """
    if isinstance(value, dict):
        fields = {columns.name_of(key): item for key, item in value.items()}
        if columns.required in fields:
            yield _with_defaults(fields, defaults)
        else:
            given = _defaults_in(value, columns)
            for key, item in value.items():
                rows = list(_objects(item, columns, defaults | given, unread))
                if not rows and columns.name_of(key) not in given:
                    unread[key] = item
                yield from rows
    elif isinstance(value, list):
        rows_by_item = [list(_objects(item, columns, defaults, unread)) for item in value]
        if any(rows_by_item) and not all(rows_by_item):
            raise InputError(f"item {rows_by_item.index([]) + 1} has no key {columns.required!r}")
        for rows in rows_by_item:
            yield from rows


def _with_defaults(fields: dict[str, Any], defaults: dict[str, Any]) -> dict[str, Any]:
    """A row's fields, with the defaults in place of those that are missing or empty."""
    needed = {name: item for name, item in defaults.items() if fields.get(name) in (None, "")}
    return fields | needed


def _defaults_in(enclosing: dict[str, Any], columns: Columns) -> dict[str, Any]:
    """The values that an object gives to optional columns, by column name."""
    defaults = {}
    for key, item in enclosing.items():
        name = columns.name_of(key)
        if name in columns.optional and _is_default(item):
            defaults[name] = item
    return defaults


def _is_default(value: Any) -> bool:
    """Whether a value can be a default: it is not empty, and contains no objects.

    A key such as `tasks` may list rows, and is then no default for the column `task`.
    """
    if isinstance(value, list):
        return all(map(_is_default, value))
    return value not in (None, "") and not isinstance(value, dict)


def holds_several(value: Any) -> bool:
    """Whether a value is a list of boards, and not the list of one board's rows.

    Boards have their numbers in common, and the rows of one board do not.
    """
    if not (isinstance(value, list) and value):
        return False
    numbers = [set(re.findall(r"\d+", str(item))) for item in value]
    return len(set.intersection(*numbers)) >= 3
