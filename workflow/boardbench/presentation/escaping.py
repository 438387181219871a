"""Makes any name plain text in each output format. HTML is escaped by the template."""

import re
import unicodedata
from collections.abc import Iterable

import pandas as pd

from boardsearch.cache.hashing import digest

_LATEX = {character: f"\\{character}" for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "`": r"\`{}",
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "-": "{-}",
    "×": r"$\times$",
    "≥": r"$\ge$",
    "µ": r"$\mu$",
    "÷": r"$\div$",
    "–": "--",
    "…": r"\dots{}",
}
_LATEX_LETTERS = "ßæÆøØœŒłŁ"  # beside accented Latin ones, all that pdfLaTeX has by default


def latex(text: str) -> str:
    """Escape text for LaTeX. A character that pdfLaTeX cannot set is written as its code point."""

    def escaped(character: str) -> str:
        parts = unicodedata.normalize("NFD", character)
        known = parts[0].isascii() and ord(character) < 0x180 and "\u0328" not in parts
        if character in _LATEX or known or character in _LATEX_LETTERS:
            return _LATEX.get(character, character)
        return f"(U+{ord(character):04X})"

    return "".join(map(escaped, one_line(text)))


def markdown(text: str) -> str:
    """Escape text for Markdown. An underscore inside a word is harmless, so it is left alone."""
    text = one_line(text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return re.sub(r"[\\`*\[\]|$~#]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", text)


def one_line(text: str) -> str:
    """Replace each run of white space and control characters with one space."""
    return re.sub(r"[\s\x00-\x1f\x7f]+", " ", text)


def spreadsheet_safe(frame: pd.DataFrame) -> pd.DataFrame:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front.

    So does text that looks like the outcome of that, so that different names stay different.
    """

    def guarded(text: pd.Series | pd.Index) -> pd.Series | pd.Index:
        return text.str.replace(r"^('*(?:\s*[=+\-@]|[\t\r]))", r"'\1", regex=True)

    frame = frame.set_axis(guarded(frame.columns.astype(str)), axis=1)
    for name, column in frame.items():
        if isinstance(column.dtype, pd.CategoricalDtype):
            frame[name] = column.cat.rename_categories(guarded(column.cat.categories.astype(str)))
        elif not pd.api.types.is_numeric_dtype(column):
            frame[name] = guarded(column.astype("string"))
    return frame


def file_names(titles: Iterable[str]) -> dict[str, str]:
    """Map each title to a safe file name stem that is unique even if case is ignored."""
    plain = {title: re.sub(r"[^A-Za-z0-9_]+", "-", title).strip("-")[:60] for title in titles}
    taken = [name.lower() for name in plain.values()]
    return {
        title: name
        if name and taken.count(name.lower()) == 1
        else f"{name or 'experiment'}-{digest(title)[:6]}"
        for title, name in plain.items()
    }
