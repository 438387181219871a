"""Hashes of source code, which name job outputs, tables and folders of compiled code."""

import ast
import hashlib
import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path

_LIBRARY_ROOT = Path(__file__).parent.parent


def digest(*parts: object) -> str:
    """A short hash of JSON-like values, the same on any machine."""
    text = json.dumps(parts, sort_keys=True, default=str)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def file_digest(path: Path) -> str:
    """A short hash of a file's bytes."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


@cache
def code_digest(*modules: str) -> str:
    """A hash of these library modules and of every library module that they import."""
    files = {file for module in modules if (file := _locate(module, _LIBRARY_ROOT))}
    return source_digest(files, _LIBRARY_ROOT, "boardsearch.")


def source_digest(files: set[Path], root: Path, prefix: str = "") -> str:
    """A hash of these files and of the modules under `root`, named `prefix`…, that they reach."""
    reached, waiting = set(files), list(files)
    while waiting:
        for module in _imports(waiting.pop().read_bytes()):
            file = _locate(module, root) if module.startswith(prefix) else None
            if file and file not in reached:
                reached.add(file)
                waiting.append(file)
    return digest(sorted(map(file_digest, reached)))


def _locate(module: str, root: Path) -> Path | None:
    base = root.joinpath(*module.split("."))
    candidates = (base.parent / f"{base.name}.py", base / "__init__.py")
    return next((file for file in candidates if file.is_file()), None)


@cache
def _imports(source: bytes) -> tuple[str, ...]:
    return tuple(_imported_names(ast.parse(source)))


def _imported_names(node: ast.AST) -> Iterator[str]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Import):
            yield from (alias.name for alias in child.names)
        elif isinstance(child, ast.ImportFrom) and child.module:
            yield child.module
            yield from (f"{child.module}.{alias.name}" for alias in child.names)
        elif not isinstance(child, ast.expr):
            yield from _imported_names(child)
