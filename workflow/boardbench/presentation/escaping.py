"""Escapes any name so that each output format shows it literally. The templates escape HTML."""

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
    "†": r"$^\dagger$",
    "–": "--",
    "…": r"\dots{}",
}
# The only letters that pdfLaTeX can set by default, beside ASCII and accented Latin letters.
_LATEX_LETTERS = "ßæÆøØœŒłŁ"


def latex(text: str) -> str:
    """Escape text for LaTeX. A character that pdfLaTeX cannot set is written as its code point."""
    return "".join(map(_latex_character, one_line(text)))


def _latex_character(character: str) -> str:
    if character in _LATEX:
        return _LATEX[character]
    parts = unicodedata.normalize("NFD", character)
    is_latin = parts[0].isascii() and ord(character) < 0x180  # ASCII, perhaps with an accent
    has_ogonek = "\u0328" in parts
    if (is_latin and not has_ogonek) or character in _LATEX_LETTERS:
        return character
    return f"(U+{ord(character):04X})"


def markdown(text: str) -> str:
    """Escape text for Markdown. An underscore inside a word is harmless, so it is left alone."""
    text = one_line(text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return re.sub(r"[\\`*\[\]|$~#]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", text)


def one_line(text: str) -> str:
    """Replace each run of white space and control characters with one space."""
    return re.sub(r"[\s\x00-\x1f\x7f]+", " ", text)


def spreadsheet_safe(frame: pd.DataFrame) -> pd.DataFrame:
    """Put an apostrophe in front of text that a spreadsheet would run as a formula.

    Such text gets one more apostrophe if it has some already, so different names stay different.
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


def file_names(titles: Iterable[str], only_ascii: bool = True) -> dict[str, str]:
    """Map each title to a safe file name stem that is unique even if case is ignored."""
    unsafe = re.compile(r"\W+", re.ASCII if only_ascii else re.UNICODE)
    plain = {title: unsafe.sub("-", title).strip("-")[:60] for title in titles}
    taken = [name.lower() for name in plain.values()]
    stems = {}
    for title, name in plain.items():
        if name and taken.count(name.lower()) == 1:
            stems[title] = name
        else:
            stems[title] = f"{name or 'experiment'}-{digest(title)[:6]}"
    return stems
