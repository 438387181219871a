"""Finds the files that a path or a glob matches."""

import glob
import re
from pathlib import Path

from boardsearch.base.errors import InputError
from boardsearch.base.notation import parse_path


def matches(pattern: str | Path) -> dict[Path, str]:
    """The files in order, each with its name as the user would write it: ~ stays ~."""
    path = parse_path(pattern)
    if path.is_dir():
        raise InputError(f"{pattern} is a folder; for the files in it, write {path / '*'}")
    if path.exists():
        return {path: str(pattern)}
    found = map(Path, glob.glob(str(path), recursive=True))  # noqa: PTH207
    files = sorted(filter(Path.is_file, found), key=_natural_order)
    if not files:
        raise InputError(f"no file matches {str(pattern)!r} (from {Path.cwd()})")
    if path == Path(pattern):  # no ~ was expanded
        return {file: str(file) for file in files}
    home = Path(pattern).parts[0]
    return {file: str(home / file.relative_to(parse_path(home))) for file in files}


def _natural_order(path: Path) -> str:
    """A sort key that orders numbers by value, so that 2.txt comes before 10.txt."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), str(path))
