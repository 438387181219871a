"""Measures names, and fits them into a narrow space."""

import re
import textwrap
from collections.abc import Collection, Sequence
from functools import lru_cache

from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from boardbench.presentation.escaping import one_line

FONT = "DejaVu Sans"  # it ships with Matplotlib, so it is the same everywhere


def wrapped(name: str, letters: int) -> str:
    """Wrap a name onto at most three lines, breaking between its components where possible."""
    lines = [""]
    # A line may end after ", " or "+", or before "(" or "[".
    for part in re.split(r"(?<=, )|(?<=\+)|(?=[(\[])", one_line(name)):
        if lines[-1] and len((lines[-1] + part).rstrip()) > letters:
            lines.append("")
        lines[-1] += part
    if len(lines) > 3 or max(len(line.rstrip()) for line in lines) > letters:
        return textwrap.fill(one_line(name), letters, max_lines=3, placeholder=" …")
    return "\n".join(line.strip() for line in lines)


@lru_cache(maxsize=4096)
def text_width(text: str, points: float) -> float:
    """The width in points of a text's longest line, at this font size."""
    font = FontProperties(family=[FONT], size=points)
    sizes = [
        text_to_path.get_text_width_height_descent(line, font, ismath=False)
        for line in text.split("\n")
    ]
    return float(max(width for width, _, _ in sizes))


def shared_parts(names: Sequence[str]) -> list[str]:
    """The comma-separated parts that all the names have. Empty if a name has no other part."""
    parts = [name.split(", ") for name in names]
    shared = [part for part in parts[0] if all(part in own for own in parts)]
    if any(set(own) <= set(shared) for own in parts):
        return []
    return shared


def without_parts(name: str, parts: Collection[str]) -> str:
    """A name without some of its comma-separated parts."""
    return ", ".join(part for part in name.split(", ") if part not in parts)


def size_name(size: str) -> str:
    """A size as a figure shows it, such as "4×4" or "size 12"."""
    return size.replace("x", "×") if "x" in size else f"size {size}"
