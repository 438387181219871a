"""The columns of a table with an instance in each row, whatever the table's file format."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches

from boardsearch.base.errors import InputError
from boardsearch.base.notation import parse_flag
from boardsearch.files.lines import LineError
from boardsearch.files.notes import FileLog, listing, quoted

Fields = Mapping[str, str]  # a row's fields that are not empty, by column name
Row = tuple[int, Fields]  # a line's number, and its fields

SQUARE_WORDS = ("square", "row", "col", "column", "x", "y")  # in headings that give a square
ROWS_WORDS = ("rows", "height", "nrows", "n_rows", "num_rows")
COLS_WORDS = ("cols", "columns", "width", "ncols", "n_cols", "num_cols")


@dataclass(frozen=True)
class Columns:
    """The columns that are read, beside `id`."""

    required: str
    optional: tuple[str, ...]
    with_commas: str  # for a message: the values that may contain commas, and then need quotes
    # Whether the columns are named after keys of the config. A plural heading then means its
    # singular, and a near miss is refused, since ignoring that column would change the instances.
    config_keys: bool = False
    # For an optional column: words which suggest that another heading was meant as that column.
    also_called: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    how_to_name: str = "rename it"  # the advice to give if the required column has another name

    @property
    def wanted(self) -> tuple[str, ...]:
        """The names of all the columns that are read."""
        return self.required, "id", *self.optional

    def name_of(self, heading: str) -> str:
        """The name of the column that has this heading."""
        name = plain_name(heading)
        singular = name.removesuffix("s")
        return singular if self.config_keys and singular in self.wanted else name

    def check(self, names: Sequence[str], line: int) -> None:
        """Refuse a header that is ambiguous."""
        others = [name for name in names if name not in self.wanted]
        for name in self.wanted:
            if names.count(name) > 1:
                raise LineError(line, f"two columns are called {name!r}")
            if self.config_keys and name in self.optional and name not in names:
                self._refuse_near_miss(name, others, line)

    def _refuse_near_miss(self, name: str, others: Sequence[str], line: int) -> None:
        """Refuse a column among `others` that was probably meant as the missing column `name`."""
        for other in others:
            words = re.findall(r"[a-z]+", other)
            alike = other.startswith(name) or get_close_matches(name, words, n=1, cutoff=0.8)
            has_synonym = any(word in words for word in self.also_called.get(name, ()))
            if alike or has_synonym:
                raise LineError(
                    line,
                    f"there is a column {other!r}; did you mean {name!r}? "
                    "If not, remove or rename it",
                )

    def row(self, line: int, values: Mapping[str, object]) -> Row:
        """A row of the values that are not empty, as text. The required field is checked."""
        fields = {}
        for name, value in values.items():
            text = "" if value is None else str(value).strip()
            if name and text:
                fields[name] = text
        if self.required not in fields:
            raise LineError(line, f"the {self.required!r} field is empty")
        text = fields[self.required]
        if re.fullmatch(r"\d{1,3}\.000", text):  # the point may mark decimals or thousands
            small = text.removesuffix(".000")
            large = text.replace(".", "")
            raise LineError(line, f"{self.required} {text} is ambiguous; write {small} or {large}")
        return line, fields

    def missing(self, headings: Iterable[str], kind: str = "column", mend: str = "") -> str:
        """The error message for a table that has these headings, but not the required one."""
        found = listing((quoted(heading) for heading in headings if heading.strip()), 12)
        mend = mend or f"if one of those is meant, {self.how_to_name}"
        return f"there is no {kind} called {self.required!r}, only {found}; {mend}"

    def describe(self, kind: str, names: Iterable[str], log: FileLog) -> None:
        """Put a table's kind, and its columns that are not read, in the summary."""
        log.state("layout", f"{kind} {self.required!r}")
        others = (name for name in dict.fromkeys(names) if name and name not in self.wanted)
        log.state("ignored", *map(quoted, others))


def plain_name(heading: str) -> str:
    """A heading in lower case, with underscores between its words."""
    return re.sub(r"[\s-]+", "_", heading.strip().lower())


def parse_flag_field(fields: Fields, name: str, default: bool) -> bool:
    """True or false, which tables also write as 1 and 0."""
    text = fields.get(name, default)
    try:
        return parse_flag({"1": True, "1.0": True, "0": False, "0.0": False}.get(str(text), text))
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def without_decimals(text: str) -> str:
    """Turn "2.0" into "2". A column of integers with an empty cell is often saved in that form."""
    return re.sub(r"^(\d+)\.0$", r"\1", text)
