"""Pieces of HTML for a notebook. They escape all text, and take their colours from the theme."""

from collections.abc import Collection, Iterable, Sequence

from markupsafe import Markup

MOST_STEPS = 100
_LONGEST_TEXT = 1000


def paragraph(text: str, small: bool = False) -> Markup:
    """Some text, cut if it is very long."""
    size = "0.9em" if small else "1em"
    template = Markup('<div style="margin:0.4em 0;max-width:50em;font-size:{}">{}</div>')
    return template.format(size, _cut(text))


def heading(text: str) -> Markup:
    """A line in bold."""
    return Markup('<div style="margin:0.6em 0 0.3em;font-weight:bold">{}</div>').format(_cut(text))


def steps(label: str, items: Sequence[object], count: int | None = None) -> Markup:
    """The first steps of a solution. `count` is their whole number, if `items` has only some."""
    count = len(items) if count is None else count
    shown = items[:MOST_STEPS]
    text = " ".join(map(str, shown)) or "none"
    if count > len(shown):
        text += f" … and {count - len(shown):,} more"
    return paragraph(f"{label}: {text}")


def without_maths(contents: Markup) -> Markup:
    """A block in which the notebook does not typeset text between $ signs as LaTeX."""
    return Markup('<div class="tex2jax_ignore mathjax_ignore">{}</div>').format(contents)


def side_by_side(parts: Iterable[Markup]) -> Markup:
    """Blocks in a row, which wraps on a narrow page."""
    blocks = Markup().join(Markup('<div style="max-width:100%">{}</div>').format(p) for p in parts)
    style = "display:flex;flex-wrap:wrap;gap:0.5em 1.5em;align-items:flex-start"
    return Markup('<div style="{}">{}</div>').format(style, blocks)


def table(
    rows: Iterable[Sequence[str]], headings: Sequence[str] = (), numeric: Collection[int] = ()
) -> Markup:
    """A table. The `numeric` columns are aligned to the right."""

    def line(texts: Sequence[str], tag: str) -> Markup:
        cells = []
        for column, text in enumerate(texts):
            side = "right" if column in numeric else "left"
            cell = Markup('<{0} style="text-align:{1};padding:0.2em 0.6em">{2}</{0}>')
            cells.append(cell.format(tag, side, _cut(text)))
        return Markup("<tr>{}</tr>").format(Markup().join(cells))

    head = Markup("<thead>{}</thead>").format(line(headings, "th")) if headings else ""
    body = Markup().join(line(row, "td") for row in rows)
    template = Markup('<table style="margin:0.4em 0;table-layout:auto">{}<tbody>{}</tbody></table>')
    return template.format(head, body)


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}…"
