"""Lays a table out so that it fits the page of LaTeX's `article` class, with booktabs alone.

Long text is broken into lines. A table that is still too wide is cut between its columns, and one
that is too long between its rows; each piece is a float with the row labels and headings again.
"""

import textwrap
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from boardbench.presentation import escaping

# In points, for \footnotesize in a 10-point article, whose text block is 345 by 550.
_WIDTH = 340
_HEIGHT = 490
_LINE = 9.5
_GROUP_GAP = 5
_COLUMN_GAP = 8
_CAPTION_LINE = 12
_CAPTION_LETTERS = 66
_LETTERS = (200, 44, 34, 26, 20, 16)  # the lengths of line to try
_BOLD = 1.17
_WIDTHS = {"…W": 10, "Mm%@": 7.9, "w+=<>#&×÷≥": 6.8, "0123456789": 4.3, " .,:;'!()[]ijlftr-": 3.4}
_MOST_WAITING = 12  # LaTeX can queue only so many floats, so the page is cleared after these


class Cell(NamedTuple):
    """A value as it is shown."""

    text: str
    best: bool = False


class Row(NamedTuple):
    """A row's cells, and whether the row starts a new group (other than the first)."""

    cells: list[Cell]
    new_group: bool = False


def floats(
    label: str,
    title: str,
    caption: str,
    headings: Sequence[str],
    is_text: Sequence[bool],
    rows: Sequence[Row],
) -> str:
    """The table's source. With graphicx, it also shrinks to a narrower column."""
    for letters in _LETTERS:
        columns = [
            _broken([row.cells[at] for row in rows], heading, letters if text else None, letters)
            for at, (heading, text) in enumerate(zip(headings, is_text, strict=True))
        ]
        widths = [max(map(_width, column)) + _COLUMN_GAP for column in columns]
        if sum(widths) <= _WIDTH:
            break
    pieces: list[str] = []
    for chosen in _column_sets(widths, is_text):
        sides = ["l" if is_text[at] else "r" for at in chosen]
        head, *body = zip(*(columns[at] for at in chosen), strict=True)
        text = f"{title}, continued." if pieces else f"{title}. {caption}"
        lines: list[str] = []
        room = _room(text, head)
        for row, cells in zip(rows, body, strict=True):
            height = _height(cells) + _GROUP_GAP * row.new_group
            if lines and height > room:
                pieces.append(_float(text, sides, head, lines))
                text = f"{title}, continued."
                lines = []
                room = _room(text, head)
            lines.append(
                ("\\addlinespace\n" if row.new_group and bool(lines) else "")
                + _line(cells, sides, "t")
            )
            room -= height
        pieces.append(_float(text, sides, head, lines))
    pieces[0] = pieces[0].replace("\n\\setlength", f"\\label{{{label}}}\n\\setlength", 1)
    return "\n".join(
        ("\\clearpage\n" if at > 0 and not at % _MOST_WAITING else "") + piece
        for at, piece in enumerate(pieces)
    )


def _broken(cells: list[Cell], heading: str, letters: int | None, most: int) -> list[Cell]:
    """A column under its heading, with line breaks. Numbers are never broken."""
    cells = [cell._replace(text=_filled(cell.text, letters or 200)) for cell in cells]
    longest = max((len(line) for cell in cells for line in cell.text.split("\n")), default=0)
    word = min(max(map(len, heading.split()), default=1), most)
    return [
        Cell(_filled(heading, most if most == _LETTERS[0] else max(longest, word, most // 3))),
        *cells,
    ]


@lru_cache(maxsize=4096)
def _filled(text: str, length: int) -> str:
    return textwrap.fill(escaping.one_line(text), length, max_lines=24, placeholder=" …")


def _width(cell: Cell) -> float:
    widest = max(sum(map(_letter_width, line)) for line in cell.text.split("\n"))
    return widest * (_BOLD if cell.best else 1)


@cache
def _letter_width(letter: str) -> float:
    """An upper bound on a letter's width in Computer Modern, in points."""
    if escaping.latex(letter).startswith("(U+"):
        return 45
    return next(
        (width for letters, width in _WIDTHS.items() if letter in letters),
        6.8 if letter.isupper() else 4.8,
    )


def _column_sets(widths: Sequence[float], is_text: Sequence[bool]) -> Iterator[list[int]]:
    """Split the columns into sets that fit the page. Each repeats the label columns that fit."""
    leading = next((at for at, text in enumerate(is_text) if not text), len(is_text))
    labels = list(range(leading))
    while (
        labels and sum(widths[at] for at in labels) + max(widths[len(labels) :], default=0) > _WIDTH
    ):
        labels.pop()
    chosen = list(labels)
    for at in range(len(labels), len(widths)):
        if len(chosen) > len(labels) and sum(widths[i] for i in (*chosen, at)) > _WIDTH:
            yield chosen
            chosen = list(labels)
        chosen.append(at)
    yield chosen


def _height(cells: Sequence[Cell]) -> float:
    return _LINE * (1 + max(cell.text.count("\n") for cell in cells))


def _room(caption: str, head: Sequence[Cell]) -> float:
    letters = _width(Cell(escaping.one_line(caption))) / 4.3
    return _HEIGHT - _CAPTION_LINE * (letters // _CAPTION_LETTERS + 1) - _height(head)


def _line(cells: Sequence[Cell], sides: Sequence[str], anchor: str) -> str:
    def source(cell: Cell, side: str) -> str:
        lines = [escaping.latex(line) for line in cell.text.split("\n")]
        text = "\\\\".join(f"\\textbf{{{line}}}" if cell.best else line for line in lines)
        stack = f"\\begin{{tabular}}[{anchor}]{{@{{}}{side}@{{}}}}{text}\\end{{tabular}}"
        return stack if len(lines) > 1 else text

    return " & ".join(map(source, cells, sides)) + " \\\\\n"


def _float(caption: str, sides: Sequence[str], head: Sequence[Cell], lines: Sequence[str]) -> str:
    return (
        f"\\begin{{table}}\n\\centering\\footnotesize\n\\caption{{{escaping.latex(caption)}}}\n"
        f"\\setlength{{\\tabcolsep}}{{{_COLUMN_GAP / 2:g}pt}}\n"
        "\\providecommand{\\resizebox}[3]{#3}\n"
        "\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%\n"
        f"\\begin{{tabular}}{{{''.join(sides)}}}\n\\toprule\n{_line(head, sides, 'b')}\\midrule\n"
        f"{''.join(lines)}\\bottomrule\n\\end{{tabular}}}}\n\\end{{table}}\n"
    )
