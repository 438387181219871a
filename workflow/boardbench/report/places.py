"""Names the groups of an experiment in a sentence: "at 4x4", "from depth 6 to 24"."""

from collections.abc import Sequence
from itertools import groupby

import pandas as pd

from boardbench.presentation.escaping import one_line
from boardbench.presentation.wording import label, listed

_MOST_WORDS = 10
_FORMS = {
    "steps": "{} steps",
    "steps_per_cell": "{} steps per cell",
    "placed": "{} placed",
}


def _is_ordered(values: pd.Series) -> bool:
    return bool(values.name == "size" or pd.api.types.is_numeric_dtype(values))


def _phrase(key: str, value: str) -> str:
    if key in _FORMS:
        return _FORMS[key].format(value)
    return value if key == "size" and "x" in value else f"{key.replace('_', ' ')} {value}"


class Places:
    """Names the groups of `Section.places`, by number. Groupings that never vary are omitted."""

    def __init__(self, values: pd.DataFrame) -> None:
        keys = [key for key in values if values[key].nunique(dropna=False) > 1]
        self.keys: list[str] = keys
        self.numbers: list[int] = list(values.index)
        # The name of the one grouping that varies, if its values have an order.
        self.axis: str | None = None
        if len(keys) == 1 and _is_ordered(values[keys[0]]):
            self.axis = keys[0].replace("_", " ")
        # The groups for which the value of some grouping is missing.
        self.unknown = set(values.index[values[keys].isna().any(axis=1)])
        self._names: dict[int, str] = {}
        for number, row in values.astype(object).iterrows():
            self._names[number] = ", ".join(_phrase(key, label(row[key])) for key in keys)

    def name(self, number: int) -> str:
        """The name of a group, such as "4x4"."""
        return self._names[number]

    def at(self, numbers: Sequence[int]) -> str:
        """A phrase such as " at 4x4" for these groups; empty if there is only one group in all."""
        if len(self.numbers) == 1:
            return ""
        if len(numbers) == len(self.numbers):
            return f" at every {self.axis}" if self.axis in ("size", "depth") else " in every group"
        phrases = []
        for chosen, members in groupby(self.numbers, lambda number: number in numbers):
            if not chosen:
                continue
            consecutive = list(members)
            names = [self._names[number] for number in consecutive]
            if self.axis and len(names) > 2 and not self.unknown.intersection(consecutive):
                last = names[-1].removeprefix(f"{self.axis} ")
                names = [f"{names[0]} to {last}"]
            phrases += names
        phrase = f" at {one_line(listed(phrases))}"
        if len(phrase.split()) > _MOST_WORDS:
            return " in most groups" if 2 * len(numbers) > len(self.numbers) else " in some groups"
        return phrase
