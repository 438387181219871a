"""What a Python file does and what it imports, whatever its comments, docstrings and layout."""

import ast
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import msgspec

from boardsearch.cache.entries import CacheEntry
from boardsearch.cache.hashing import checksum

_THIS_FILE = Path(__file__).read_bytes()


class ParsedFile(NamedTuple):
    """A parsed file."""

    digest: str  # of its syntax tree; the same under every version of Python
    imports: list[tuple[int, str]]  # each name that may be a module, after its number of dots


@cache
def parse_source(text: bytes) -> ParsedFile:
    """Every job needs some fifty files, so the answers are kept in the cache folder."""
    entry = CacheEntry("sources", checksum(_THIS_FILE + text))
    stored = entry.read_or_make(lambda: msgspec.json.encode(_parse(text)))
    return msgspec.json.decode(stored, type=ParsedFile)


def _parse(text: bytes) -> ParsedFile:
    try:
        tree = ast.parse(text)
    except (SyntaxError, ValueError):  # it is reported, with its line, when the file is imported
        return ParsedFile(checksum(text), [])
    nodes = ascii(list(_nodes(tree, keep_docstrings=b"__doc__" in text)))
    return ParsedFile(checksum(nodes.encode()), list(_imported_names(tree)))


def _nodes(tree: ast.AST, keep_docstrings: bool) -> Iterator[object]:
    """A tree's nodes in order. Empty fields are left out, since each Python adds new ones."""
    waiting: list[object] = [tree]
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.Constant | ast.MatchSingleton):
            yield (node.value,)
        elif isinstance(node, ast.AST):
            fields = {name: value for name, value in ast.iter_fields(node) if value}
            yield type(node).__name__, list(fields)
            waiting += fields.values()
        elif isinstance(node, list):
            kept = [one for one in node if keep_docstrings or not _is_docstring(one)]
            yield len(kept)
            waiting += kept
        else:
            yield node


def _is_docstring(node: object) -> bool:
    value = node.value if isinstance(node, ast.Expr) else None
    return isinstance(value, ast.Constant) and isinstance(value.value, str)


def _imported_names(node: ast.AST) -> Iterator[tuple[int, str]]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Import):
            yield from ((0, alias.name) for alias in child.names)
        elif isinstance(child, ast.ImportFrom):
            package = child.module or ""
            yield child.level, package
            yield from ((child.level, f"{package}.{alias.name}") for alias in child.names)
        elif not isinstance(child, ast.expr):
            yield from _imported_names(child)
