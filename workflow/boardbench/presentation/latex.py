"""Lays a table out so that it fits the page of LaTeX's `article` class, with booktabs alone.

Long text is broken into lines. A table that is still too wide is cut between its columns, and one
that is too long between its rows; each piece is a float with the row labels and headings again.
"""

import textwrap
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import groupby
from typing import NamedTuple

from boardbench.presentation import escaping

# In points, for \footnotesize in a 10-point article, whose text block is 345 by 550.
_WIDTH = 340
_HEIGHT = 490
_LINE = 9.5
_GROUP_GAP = 5
_COLUMN_GAP = 8
_CAPTION_LINE = 12

_CAPTION_LETTERS = 66  # in one line of a caption
_UNBROKEN = 200  # a line length, in letters, at which ordinary text is not broken
_LINE_LENGTHS = (_UNBROKEN, 44, 34, 26, 20, 16)  # tried in turn until the table fits
_BOLD = 1.17  # how many times wider bold text is
# The widths of letters, in points.
_WIDTHS = {"…W": 10, "Mm%@": 7.9, "w+=<>#&×÷≥": 6.8, "0123456789": 4.3, " .,:;'!()[]ijlftr-": 3.4}
_MOST_WAITING = 12  # LaTeX can queue only so many floats, so the page is cleared after this many


class Cell(NamedTuple):
    """A value as it is shown."""

    text: str
    best: bool = False


class Row(NamedTuple):
    """A row's cells, and whether the row starts a new group (other than the first)."""

    cells: list[Cell]
    new_group: bool = False


class Sheet(NamedTuple):
    """A table's contents. A column's heading has a text for each header row that it fills."""

    headings: Sequence[tuple[str, ...]]
    is_text: Sequence[bool]
    rows: Sequence[Row]


def caption(title: str, text: str) -> str:
    """The contents of a file that `\\caption{\\protect\\input{…}}` can read."""
    return escaping.latex(f"{title}. {text}".strip()) + "\n"


def tabular(sheet: Sheet) -> str:
    """The whole table as one `tabular`, to put in a float of one's own."""
    columns, _ = _fitted_columns(sheet, _LINE_LENGTHS[:2])
    head, *body = zip(*columns, strict=True)
    sides = ["l" if is_text else "r" for is_text in sheet.is_text]
    lines = []
    for row, cells in zip(sheet.rows, body, strict=True):
        gap = "\\addlinespace\n" if row.new_group else ""
        lines.append(gap + _line(cells, sides, "t"))
    return _tabular(sides, _header(sheet.headings, head, sides), lines) + "\n"


def floats(label: str, title: str, caption: str, sheet: Sheet) -> str:
    """The table's LaTeX source. If graphicx is loaded, the table shrinks to a narrower column."""
    columns, widths = _fitted_columns(sheet, _LINE_LENGTHS)
    upper_rows = max(map(len, sheet.headings)) - 1
    pieces: list[str] = []
    for chosen in _column_sets(widths, sheet.is_text):
        sides = ["l" if sheet.is_text[at] else "r" for at in chosen]
        head, *body = zip(*(columns[at] for at in chosen), strict=True)
        header = _header([sheet.headings[at] for at in chosen], head, sides)
        header_height = _height(head) + upper_rows * (_LINE + _GROUP_GAP)
        text = f"{title}, continued." if pieces else f"{title}. {caption}"
        lines: list[str] = []
        room = _room(text) - header_height
        for row, cells in zip(sheet.rows, body, strict=True):
            height = _height(cells)
            if row.new_group:
                height += _GROUP_GAP
            if lines and height > room:
                pieces.append(_float(text, _tabular(sides, header, lines)))
                text = f"{title}, continued."
                lines = []
                room = _room(text) - header_height
            gap = "\\addlinespace\n" if row.new_group and lines else ""
            lines.append(gap + _line(cells, sides, "t"))
            room -= height
        pieces.append(_float(text, _tabular(sides, header, lines)))
    pieces[0] = pieces[0].replace("\n\\setlength", f"\\label{{{label}}}\n\\setlength", 1)
    for at in range(_MOST_WAITING, len(pieces), _MOST_WAITING):
        pieces[at] = "\\clearpage\n" + pieces[at]
    return "\n".join(pieces)


def spans(headings: Sequence[tuple[str, ...]]) -> list[list[tuple[str, int]]]:
    """The header rows above the last, as texts with the numbers of columns that they span."""
    rows = []
    for level in range(max(map(len, headings), default=0) - 1):
        prefixes = [heading[: level + 1] if len(heading) > 1 else ("",) for heading in headings]
        rows.append([(prefix[-1], len(list(alike))) for prefix, alike in groupby(prefixes)])
    return rows


def _header(headings: Sequence[tuple[str, ...]], head: Sequence[Cell], sides: Sequence[str]) -> str:
    """The source of the header rows. `head` is the last of them."""
    source = ""
    for row in spans(headings):
        cells = []
        rules = ""
        first = 1
        for text, count in row:
            cells.append(f"\\multicolumn{{{count}}}{{c}}{{{escaping.latex(text)}}}")
            if text:
                rules += f"\\cmidrule(lr){{{first}-{first + count - 1}}}"
            first += count
        source += f"{' & '.join(cells)} \\\\\n{rules}\n"
    return source + _line(head, sides, "b")


def _fitted_columns(sheet: Sheet, lengths: Sequence[int]) -> tuple[list[list[Cell]], list[float]]:
    """The columns and their widths, at the longest line length that fits, or else the shortest."""
    for line_length in lengths:
        columns = []
        for at, (heading, is_text) in enumerate(zip(sheet.headings, sheet.is_text, strict=True)):
            cells = [row.cells[at] for row in sheet.rows]
            columns.append(_broken(cells, heading[-1], is_text, line_length))
        widths = [max(map(_width, column)) + _COLUMN_GAP for column in columns]
        if sum(widths) <= _WIDTH:
            break
    return columns, widths


def _broken(cells: list[Cell], heading: str, is_text: bool, line_length: int) -> list[Cell]:
    """A column's heading and then its cells, with line breaks. Numbers are never broken."""
    cell_length = line_length if is_text else _UNBROKEN
    cells = [cell._replace(text=_filled(cell.text, cell_length)) for cell in cells]
    heading_length = line_length
    if line_length != _UNBROKEN:
        longest_line = max(
            (len(line) for cell in cells for line in cell.text.split("\n")), default=0
        )
        longest_word = max(map(len, heading.split()), default=1)
        heading_length = max(longest_line, min(longest_word, line_length), line_length // 3)
    return [Cell(_filled(heading, heading_length)), *cells]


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
    for letters, width in _WIDTHS.items():
        if letter in letters:
            return width
    return 6.8 if letter.isupper() else 4.8


def _column_sets(widths: Sequence[float], is_text: Sequence[bool]) -> Iterator[list[int]]:
    """Split the columns into sets that fit the page. Each repeats the label columns that fit."""
    leading = next((at for at, text in enumerate(is_text) if not text), len(is_text))
    labels = list(range(leading))
    while labels:
        labels_width = sum(widths[at] for at in labels)
        widest_other = max(widths[len(labels) :], default=0)
        if labels_width + widest_other <= _WIDTH:
            break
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


def _room(caption: str) -> float:
    """The height that a page has left below a caption."""
    letters = _width(Cell(escaping.one_line(caption))) / 4.3
    caption_lines = letters // _CAPTION_LETTERS + 1
    return _HEIGHT - _CAPTION_LINE * caption_lines


def _line(cells: Sequence[Cell], sides: Sequence[str], anchor: str) -> str:
    """The source of one row. `anchor` aligns cells of several lines: "t" top, or "b" bottom."""

    def source(cell: Cell, side: str) -> str:
        lines = [escaping.latex(line) for line in cell.text.split("\n")]
        text = "\\\\".join(f"\\textbf{{{line}}}" if cell.best else line for line in lines)
        stack = f"\\begin{{tabular}}[{anchor}]{{@{{}}{side}@{{}}}}{text}\\end{{tabular}}"
        return stack if len(lines) > 1 else text

    return " & ".join(map(source, cells, sides)) + " \\\\\n"


def _tabular(sides: Sequence[str], header: str, lines: Sequence[str]) -> str:
    return (
        f"\\begin{{tabular}}{{{''.join(sides)}}}\n\\toprule\n{header}\\midrule\n"
        f"{''.join(lines)}\\bottomrule\n\\end{{tabular}}"
    )


def _float(caption: str, tabular: str) -> str:
    return (
        f"\\begin{{table}}\n\\centering\\footnotesize\n\\caption{{{escaping.latex(caption)}}}\n"
        f"\\setlength{{\\tabcolsep}}{{{_COLUMN_GAP / 2:g}pt}}\n"
        "\\providecommand{\\resizebox}[3]{#3}\n"
        "\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%\n"
        f"{tabular}}}\n\\end{{table}}\n"
    )
