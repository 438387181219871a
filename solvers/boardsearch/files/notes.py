"""What a reader tells its user: one line on what it took, and any warnings."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

_MOST_LISTED = 3
_LONGEST_QUOTE = 40
_DATE_OR_TIME = re.compile(r"\b(\d{4}([-/.]\d\d?){2}|(\d\d?[-/.]){2}\d{4}|\d\d?(:\d\d){1,2})\b")
_SIX_TILES = re.compile(r"(\b\d\d?[\W_xX]+){5}\d")


class InputWarning(UserWarning):
    """A file was read, but perhaps not as its author meant."""


@dataclass(frozen=True)
class Doubt:
    """A warning, perhaps with the option that would give the other reading."""

    text: str
    option: tuple[str, str] | None = None  # its name and its value
    place: str = ""

    def worded(self, spelling: str = "--{} {}") -> str:
        """As a sentence. `spelling` is how the user writes an option and its value."""
        advice = f"; if so, give {spelling.format(*self.option)}" if self.option else ""
        return f"{self.place}{': ' * bool(self.place)}{self.text}{advice}"


@dataclass(frozen=True)
class Notes:
    """All that there is to say about a file or a glob. Its length does not grow with the glob."""

    summary: str
    doubts: Sequence[Doubt]


@dataclass
class FileLog:
    """Collects what the readers notice in one file."""

    name: str  # as the user wrote it
    unit: str = "line"
    facts: dict[str, list[str]] = field(default_factory=dict)  # by topic, such as "layout"
    doubts: list[Doubt] = field(default_factory=list)
    # Lines that hold numbers but were not read: remarks, and those that may be data.
    skipped_remarks: dict[int, str] = field(default_factory=dict)
    skipped_data: dict[int, str] = field(default_factory=dict)

    def place(self, line: int | None) -> str:
        """The file, and the line if there is one."""
        return self.name if line is None else f"{self.name}, {self.unit} {line}"

    def state(self, topic: str, *values: str) -> None:
        """Add to the summary."""
        self.facts.setdefault(topic, []).extend(values)

    def doubt(self, line: int | None, text: str, option: tuple[str, str] | None = None) -> None:
        """Add a warning. Those with the same text are merged across the files of a glob."""
        self.doubts.append(Doubt(text, option, self.place(line)))

    def skip(self, line: int, text: str, like_data: bool = False) -> None:
        """Record that a line was not read. If it may be data, that is a warning."""
        if any(map(str.isdigit, text)):
            like_data = like_data or _looks_like_data(text)
            (self.skipped_data if like_data else self.skipped_remarks)[line] = text

    def skip_comment(self, line: int, comment: str) -> None:
        """Warn of a comment at the end of a line that was read, if it may be data."""
        if comment and _looks_like_data(comment):
            self.skipped_data[line] = comment


def _looks_like_data(text: str) -> bool:
    """Whether a text holds a board, or only numbers. A comment needs three of those."""
    text = _DATE_OR_TIME.sub("", text)
    numbers = re.findall(r"\d+", text)
    if _SIX_TILES.search(text) or any(sorted(number) == list("012345678") for number in numbers):
        return True
    least = 3 if text.lstrip().startswith(("#", "//", "%")) else 1
    return len(numbers) >= least and not any(map(str.isalpha, text))


def summarise(pattern: str, count: int, logs: Sequence[FileLog]) -> Notes:
    """The notes on `count` instances, read from the files that `pattern` matched."""
    facts: dict[str, list[str]] = defaultdict(list)
    for log in logs:
        for topic, values in log.facts.items():
            facts[topic] += values

    def place(log: FileLog, line: int) -> str:
        return f"line {line}" if log.name == pattern else f"line {line} of {log.name}"

    facts["skipped as text"] = [
        place(log, line) for log in logs for line in sorted(log.skipped_remarks)
    ]
    details = "; ".join(f"{topic}: {listing(values)}" for topic, values in facts.items() if values)
    files = f"{len(logs):,} files, " if len(logs) > 1 else ""
    summary = f"{count:,} board{'s' * (count != 1)} from {files}{pattern} ({details})"
    doubts = list(_merged(doubt for log in logs for doubt in log.doubts))
    if skipped := [
        f"{place(log, line)} ({quoted(text)})"
        for log in logs
        for line, text in sorted(log.skipped_data.items())
    ]:
        doubts.insert(0, Doubt(f"skipped numbers in {listing(skipped)}", place=pattern))
    return Notes(summary, doubts)


def _merged(doubts: Iterable[Doubt]) -> Iterator[Doubt]:
    alike: dict[object, list[Doubt]] = defaultdict(list)
    for doubt in doubts:
        alike[doubt.text, doubt.option].append(doubt)
    for same in alike.values():
        yield replace(same[0], place=listing((doubt.place for doubt in same), 2, " and "))


def listing(items: Iterable[str], most: int = _MOST_LISTED, between: str = ", ") -> str:
    """The first few distinct items, and how many more there are."""
    distinct = list(dict.fromkeys(items))
    more = f" and {len(distinct) - most:,} more" if len(distinct) > most else ""
    return between.join(distinct[:most]) + more


def quoted(text: str) -> str:
    """A piece of a file, shortened to fit in a message."""
    text = " ".join(text.split())
    return repr(text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}…")
