"""What a reader tells its user: one line on what it took, and any warnings."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

_MOST_LISTED = 3
_LONGEST_QUOTE = 40


class InputWarning(UserWarning):
    """A part of a file was left out, which cannot change an instance or its answer."""


@dataclass
class FileLog:
    """Collects what the readers notice in one file."""

    name: str  # as the user wrote it
    path: Path
    unit: str = "line"  # what a position in the file is called: "line" or "row"
    facts: dict[str, list[str]] = field(default_factory=dict)  # by topic, such as "layout"
    totals: list[int] = field(default_factory=list)  # the rows that were left out as totals
    skipped: dict[int, str] = field(default_factory=dict)  # titles, remarks and comments, by line
    unread: list[tuple[int, str]] = field(default_factory=list)  # other keys, as `key: value`

    def place(self, line: int) -> str:
        """The file's name and a line number, for a message. Line 0 means that none is known."""
        return f"{self.name}, {self.unit} {line}" if line else self.name

    def state(self, topic: str, *values: str) -> None:
        """Add values under a topic of the summary."""
        self.facts.setdefault(topic, []).extend(values)

    def skip(self, line: int, text: str) -> None:
        """Record that a line, or its end, was not read."""
        if text.strip():
            self.skipped[line] = text


def summarise(pattern: str, instances: str, logs: Sequence[FileLog]) -> str:
    """One line on what was read from the files that `pattern` matched, however many they are."""
    facts: dict[str, list[str]] = defaultdict(list)
    skipped = []
    for log in logs:
        for topic, values in log.facts.items():
            facts[topic] += values
        for line, text in sorted(log.skipped.items()):
            if has_digit(text):
                skipped.append(f"line {line}" if len(logs) == 1 else f"line {line} of {log.name}")
    facts["skipped as text"] = skipped
    details = "; ".join(f"{topic}: {listing(values)}" for topic, values in facts.items() if values)
    files = f"{len(logs):,} files, " if len(logs) > 1 else ""
    return f"{instances} from {files}{pattern} ({details})"


def has_digit(text: str) -> bool:
    """Whether a text has a digit anywhere."""
    return any(map(str.isdigit, text))


def listing(items: Iterable[str], most: int = _MOST_LISTED) -> str:
    """The first few distinct items, and how many more there are."""
    distinct = list(dict.fromkeys(items))
    more = f" and {len(distinct) - most:,} more" if len(distinct) > most else ""
    return ", ".join(distinct[:most]) + more


def quoted(text: str) -> str:
    """A piece of a file, shortened to fit in a message."""
    text = " ".join(text.split())
    return repr(text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}…")
