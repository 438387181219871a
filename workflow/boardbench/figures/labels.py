"""Fits a solver's label into a narrow space."""

import re
import textwrap

from boardbench.presentation.escaping import one_line


def wrapped(label: str, letters: int) -> str:
    """On up to three lines, broken between the algorithm, the heuristic and the parameters."""
    # Each place to break gets a space, which is taken out again unless it became the break.
    spaced = re.sub(r"[+(]", lambda sign: "+ " if sign[0] == "+" else " (", one_line(label))
    return textwrap.fill(spaced, letters, max_lines=3).replace("+ ", "+").replace(" (", "(")
