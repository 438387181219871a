"""A solution as it was typed, or as `solve` printed it, and the ways to split it into words."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from boardsearch.base.errors import InputError
from boardsearch.core.result import Status

_WORD = re.compile(r"[^\s,;|/()\[\]{}]+")
_QUOTED = re.compile(r"""(["'])(.+)\1""")
_INTEGER = re.compile(r"-?[0-9]{1,18}")
_ARROW = re.compile(r"-+>|=>|→|(?<=\d)[->](?=\d)|\bto\b")
_INNERMOST_BRACKETS = re.compile(r"[(\[{]([^()\[\]{}]*)[)\]}]")
# `solve` prints a solution between these two lines.
_SOLVER_LINE = re.compile(r"^Solver: .*", re.MULTILINE)
_VERDICT_LINE = re.compile(r"^(Solved|Unsolvable|Solutions|No answer|It says)\b.*\.$", re.MULTILINE)


@dataclass(frozen=True)
class Interpretation:
    """One way to read a written solution."""

    description: str  # it follows "Read as"
    solution: Sequence[int]  # as the problem's verifier takes it
    fault: str | None = None  # its first wrong step, if that step cannot be put in `solution`
    hint: str | None = None  # a sentence to show if it is wrong
    # If it is not the first interpretation: how to write a solution so that it is the first.
    mend: str = ""


@dataclass(frozen=True)
class Written:
    """The text of one solution, without the rest of what `solve` prints."""

    text: str
    says_unsolvable: bool = False
    is_from_json: bool = False  # whether it is the `solution` of an object, as `--json` prints

    def after(self, label: str) -> "Written":
        """What follows a label, which is a regular expression; or all, if there is no label."""
        match = re.search(rf"{label}\s*:", self.text, re.IGNORECASE)
        return replace(self, text=self.text[match.end() :].strip()) if match else self

    @cached_property
    def words(self) -> list[str]:
        """The words between white space, punctuation, brackets and arrows."""
        return words_in(without_arrows(self.text))

    @property
    def is_empty(self) -> bool:
        """Whether it is a path of no moves."""
        return [word.lower() for word in self.words] in ([], ["none"])

    @cached_property
    def lines(self) -> list[list[str]]:
        """The words of each line. A slash or a semicolon ends a line too."""
        lines = (words_in(without_arrows(line)) for line in re.split(r"[\n/;]", self.text))
        return [line for line in lines if line]

    @cached_property
    def groups(self) -> list[list[str]]:
        """The words of each group, as in "(0, 1) (2, 3)", "0,1 2,3" or "0 1, 2 3"; or none."""
        text = without_arrows(self.text)
        bracketed = _INNERMOST_BRACKETS.findall(text)
        is_nested = re.match(r"[(\[{]\s*[(\[{]", text)
        if (len(bracketed) > 1 or is_nested) and not words_in(_INNERMOST_BRACKETS.sub(" ", text)):
            return [words_in(group) for group in bracketed]
        for separator in (_ARROW, r"[\s;/]+", r"[,;]"):
            parts = (words_in(part) for part in re.split(separator, self.text))
            groups = [part for part in parts if part]
            lengths = set(map(len, groups))
            if len(groups) > 1 and len(lengths) == 1 and lengths != {1}:
                return groups
        return []


def without_arrows(text: str) -> str:
    """The text with a space for each arrow between two steps, as in "0->1", "0-1" or "0 to 1"."""
    return _ARROW.sub(" ", text)


def words_in(text: str) -> list[str]:
    """The words between white space, punctuation and brackets, without quotes around them."""
    words = []
    for word in _WORD.findall(text):
        quoted = _QUOTED.fullmatch(word)
        words.append(quoted[2] if quoted else word)
    return words


def are_integers(words: Sequence[str]) -> bool:
    """Whether each word is an integer that a verifier can take."""
    return all(_INTEGER.fullmatch(word) for word in words)


def integers(words: Sequence[str], mend: str) -> list[int]:
    """The words as integers. `mend` says how to write a solution, in case one is not."""
    for word in words:
        if not _INTEGER.fullmatch(word):
            raise InputError(f"cannot read {word[:40]!r}; {mend}")
    return list(map(int, words))


def read_written(text: str) -> Written:
    """The one solution in a text, which may be the whole output of `solve` or `solve --json`."""
    text = "\n".join(line.rstrip() for line in text.splitlines()).strip()
    if re.match(r'\{\s*"', text):
        return _from_json(text)
    if verdicts := _VERDICT_LINE.findall(text):
        _check_count(len(verdicts))
        if verdicts == ["Unsolvable"]:
            return Written("", says_unsolvable=True)
        if verdicts != ["Solved"]:
            raise InputError("this output of `solve` does not end in one solution")
        text = _VERDICT_LINE.split(text)[0]
    text = _SOLVER_LINE.split(text)[-1]
    if "…" in text:
        raise InputError(
            "… stands for steps that were left out; "
            "for a long solution, pipe `solve --json` into `verify --solution -`"
        )
    text = text.strip()
    return Written(text, says_unsolvable=text.lower() == Status.UNSOLVABLE)


def _from_json(text: str) -> Written:
    """The solution among some JSON objects. Others, such as a trace's events, are passed over."""
    answers = []
    for value in _json_values(text):
        if isinstance(value, dict) and (
            value.get("solution") is not None or value.get("status") == Status.UNSOLVABLE
        ):
            answers.append(value)
    _check_count(len(answers))
    [fields] = answers
    solution = fields.get("solution")
    written = solution if isinstance(solution, str) else json.dumps(solution, ensure_ascii=False)
    return Written(
        written, says_unsolvable=solution is None, is_from_json=isinstance(solution, list)
    )


def _json_values(text: str) -> list[object]:
    values = []
    decoder = json.JSONDecoder()
    while text:
        try:
            value, end = decoder.raw_decode(text)
        except ValueError as error:
            raise InputError(f"it starts as JSON does, but is not JSON: {error}") from None
        values.append(value)
        text = text[end:].lstrip()
    return values


def _check_count(solutions: int) -> None:
    if solutions != 1:
        raise InputError(f"it has {solutions:,} solutions; give exactly one")
