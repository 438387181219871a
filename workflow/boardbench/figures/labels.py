"""Fits a solver's name into a narrow space."""

import re
import textwrap

from boardbench.presentation.escaping import one_line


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
