"""Finds the line where a config's YAML is mistyped, and how to mend it.

The parser often stops a line or more after the mistake, and describes it in terms of its grammar.
So the usual mends are tried on the lines near that point, and the one that lets the parser get
furthest is reported. The mended text is never used as a config.
"""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple, cast

import yaml

Place = tuple[str | int, ...]

_KEY = r"[\w.][\w. -]*"
_LINE_START = r"^(\s*(?:- +)?)"  # the indent, and the dash of a list's item
_SECTIONS = ("instance_sets", "experiments")  # each maps names to keys and values
_LINES_BACK = 3  # how many lines before the parser's stop may have the mistake
# Each is a cause, and a pattern and its replacement, which mend a line that has that mistake.
_MENDS = [
    ("a colon needs a space after it", rf"({_KEY}):(?=[^\s/\\])", r"\1: "),
    ("a dash needs a space after it", r"^(\s*)-(?=[^\s-])", r"\1- "),
    ("a key takes a colon, not =", r"(?<=\w) *= *", ": "),
    ("YAML takes spaces, not tabs", r"(?<=\S)\s*\t\s*", " "),
    ("a list's item needs a dash", r"^(\s*)(?=\{)", r"\1- "),
    ("this line is Markdown", r"^```.*", ""),
    ("a comment starts with #", r"^(\s*)(?://|;|%)", r"\1#"),
    ("a colon is missing", _LINE_START + r"([\w.]+)(?![^{\[]*:)(?=\s|$)", r"\1\2:"),
    ("a comma is missing", r"(: +[^:,{]*[^:,{\s]|[\]}])(?= +[\w.]+: .*})", r"\1,"),
    ("a comma is missing", r"""(?<=[\w"'])(["'])(?= +["'])""", r"\1,"),
    ("a comma ends a line only within brackets", r",\s*$", ""),
    ("a [ is not closed", r"(\[[^\[\]]*?)(?=, +[\w.]+: |\s*}?\s*$)", r"\1]"),
    ("a { is not closed", r"(\{.*?)\s*$", r"\1}"),
    ("a quotation is not closed", r"""^([^"']*(["'])[^"']*?)(?=[\]}]*\s*$)""", r"\1\2"),
    ("a bracket is closed that was not opened", r"[\]}](?=[^\]}]*$)", ""),
    ("a backslash needs single quotes", r'"([^"]*\\[^"]*)"', r"'\1'"),
    ("this key takes no dash", r"^(\s*)- +(?=[\w ]+:\s*$)", r"\1"),
    ("this value needs quotes", r"(?<=[\[ ])([*@`%][^,\]}]*)", r'"\1"'),
    ("this value needs quotes", _LINE_START + rf"({_KEY}: +)([^\s{{'][^']*?)\s*$", r"\1\2'\3'"),
    ("this value needs quotes", _LINE_START + rf'({_KEY}: +)([^\s{{"][^"]*?)\s*$', r'\1\2"\3"'),
]


class Mistake(NamedTuple):
    """Where a text's YAML is mistyped, and a message with the mend."""

    line: int  # from 1
    place: Place
    message: str


@dataclass
class _Parse:
    """How far the parser gets in a text."""

    indents: int  # how many different ones the text has
    error: yaml.MarkedYAMLError | None = None
    places: dict[int, Place] = field(default_factory=dict)  # of each line's first key or item
    odd_lines: set[int] = field(default_factory=set)  # see `_is_odd`

    @property
    def stop(self) -> float:
        """The line, from 0, at which the parser stopped; infinite if it did not."""
        if self.error is None:
            return math.inf
        return self.error.problem_mark.line if self.error.problem_mark else 0

    @property
    def merit(self) -> tuple[float, int, int]:
        """Greater for a likelier reading."""
        return self.stop, -len(self.odd_lines), -self.indents


class _Trial(NamedTuple):
    """A text with one line mended."""

    line: int  # from 0
    cause: str | None  # None for a change of the indent
    mended: str
    parse: _Parse


def find_mistake(text: str, error: yaml.MarkedYAMLError) -> Mistake:
    """The likeliest mistake behind a parser's error; or that error, if no usual mend helps."""
    lines = text.splitlines()
    broken = _parse(lines)
    trials = [trial for trial in _trials(lines, broken) if _helps(trial, broken)]
    if not trials:
        line = error.problem_mark.line if error.problem_mark else 0
        cause = ", ".join(filter(None, (error.context, error.problem)))
        advice = "check the indents, colons, brackets and quotes on this line and above it"
        if line < len(lines) and "\t" in lines[line]:
            advice = "use spaces, not tabs"
        message = f"this is not valid YAML: {cause}; {advice}"
        return Mistake(line + 1, broken.places.get(line, ()), message)
    best = max(trials, key=lambda trial: trial.parse.merit)  # the first of equals
    if not best.mended:
        advice = f"{best.cause}; delete it"
    elif best.cause:
        advice = f"{best.cause}; write `{best.mended.strip()}`"
    else:
        equals = [
            trial
            for trial in trials
            if trial.line == best.line and not trial.cause and trial.parse.merit == best.parse.merit
        ]
        advice = _advice_on_indent(lines, equals)
    place = best.parse.places.get(best.line, ())
    return Mistake(best.line + 1, place, f"this is not valid YAML: {advice}")


def stray_word(mapping: yaml.MappingNode) -> Mistake | None:
    """The first word in braces that has no colon after it. YAML reads it as a key with no value.

    The mistake's place is relative to the mapping.
    """
    is_stray = [
        isinstance(key, yaml.ScalarNode)
        and value.value == ""
        and value.tag.endswith(":null")
        # An empty value starts just after its colon; with no colon, at the next comma or brace.
        and ":" not in _text_between(key, value)
        for key, value in mapping.value
    ]
    if not mapping.flow_style or not any(is_stray):
        return None
    first = is_stray.index(True)
    word = mapping.value[first][0]
    line = word.start_mark.line + 1
    if joined := re.fullmatch(r"([\w.]+) *[:=] *(.+)", word.value):
        advice = f"a key needs a colon and a space after it; write `{joined[1]}: {joined[2]}`"
        return Mistake(line, (joined[1],), advice)
    if first == 0 or not isinstance(mapping.value[first - 1][1], yaml.ScalarNode):
        advice = f"{word.value!r} has no value; write KEY: VALUE in braces, and a list in [ ]"
        return Mistake(line, (), advice)
    key, value = mapping.value[first - 1]
    count = [*is_stray, False].index(False, first) - first
    words = [value.value, *(stray.value for stray, _ in mapping.value[first : first + count])]
    written = ", ".join(words)
    advice = f'write `{key.value}: "{written}"`'
    if "(" not in written:
        advice = f"write `{key.value}: [{written}]` for a list, or use quotes for one value"
    cause = f"in braces a comma ends a value, so {word.value!r} is read as a key with no value"
    return Mistake(line, (str(key.value),), f"{cause}; {advice}")


def _text_between(first: yaml.Node, second: yaml.Node) -> str:
    text = str(first.end_mark.buffer)
    return text[first.end_mark.pointer : second.start_mark.pointer]


def _helps(trial: _Trial, broken: _Parse) -> bool:
    """Whether the parser gets clearly further. Failing on the next key is no progress."""
    later_lines = [line for line in trial.parse.places if line > broken.stop]
    is_further = trial.parse.error is None or bool(later_lines)
    return is_further and trial.line not in trial.parse.odd_lines


def _parse(lines: Sequence[str]) -> _Parse:
    parse = _Parse(len({_indent(lines[number]) for number in _filled(lines)}))
    # For each open collection: an item's index, a value's key, or None while a key is expected.
    path: list[str | int | None] = []
    anchors = set()
    try:
        for event in yaml.parse("\n".join(lines) + "\n", yaml.SafeLoader):
            if isinstance(event, yaml.AliasEvent) and event.anchor not in anchors:
                raise yaml.MarkedYAMLError(problem_mark=cast(yaml.Mark, event.start_mark))
            anchors.add(getattr(event, "anchor", None))
            _follow(event, path, parse)
    except yaml.MarkedYAMLError as error:
        parse.error = error
    return parse


def _follow(event: yaml.Event, path: list[str | int | None], parse: _Parse) -> None:
    """Update the path for one event, and record what the event shows."""
    if isinstance(event, yaml.CollectionStartEvent):
        path.append(0 if isinstance(event, yaml.SequenceStartEvent) else None)
        return
    if isinstance(event, yaml.CollectionEndEvent):
        path.pop()
    if not path:
        return
    is_key = path[-1] is None
    if is_key:
        path[-1] = str(getattr(event, "value", ""))
    if isinstance(event, yaml.ScalarEvent) and event.start_mark:
        place = tuple(step for step in path if step is not None)
        line = event.start_mark.line
        parse.places.setdefault(line, place)
        is_nested_section = is_key and len(place) > 1 and place[-1] in _SECTIONS
        if is_nested_section or (not is_key and _is_odd(place, event)):
            parse.odd_lines.add(line)
    if not is_key:
        path[-1] = path[-1] + 1 if isinstance(path[-1], int) else None


def _is_odd(place: Place, value: yaml.ScalarEvent) -> bool:
    """Whether a value is empty or lies where a config has none, as after a wrong indent."""
    if not (value.value or value.style):
        return True
    if place[0] in _SECTIONS:
        if "problem" in place[3:]:
            return True
        return len(place) < 3 or isinstance(place[1], int) or isinstance(place[2], int)
    return "problem" in place or "instances" in place


def _trials(lines: Sequence[str], broken: _Parse) -> Iterator[_Trial]:
    """Each usual mend of each line that may have the mistake, the likelier ones first."""
    if broken.error is None:
        return
    suspects = _suspects(lines, broken)

    def trial(number: int, cause: str | None, mended: str) -> _Trial:
        return _Trial(
            number, cause, mended, _parse([*lines[:number], mended, *lines[number + 1 :]])
        )

    for cause, pattern, replacement in _MENDS:
        for number in suspects:
            code = re.sub(r"""\s+#[^"']*$""", "", lines[number])  # without its comment
            mended = re.sub(pattern, replacement, code)
            if mended != code:
                yield trial(number, cause, mended)
    indents = {_indent(lines[number]) for number in _filled(lines)}
    indents |= {item.end() for line in lines if (item := re.match(r" *- +", line))}
    for number in suspects:
        for indent in sorted(sorted(indents), key=lambda other: _shift(lines[number], other)):
            yield trial(number, None, " " * indent + lines[number].lstrip())


def _suspects(lines: Sequence[str], broken: _Parse) -> list[int]:
    """The lines that may have the mistake, the likelier ones first."""
    reached = [number for number in _filled(lines) if number <= broken.stop]
    suspects = reached[::-1][: _LINES_BACK + 1]
    # Each key that these lines are indented below, and the line that sets the indent below it.
    for number, following in reversed(list(pairwise(reached))):
        if _indent(lines[number]) < min(_indent(lines[other]) for other in suspects):
            suspects += [following, number]
    opened = broken.error and broken.error.context_mark  # where a bracket or a quote began, say
    if opened and opened.line in reached:
        suspects.append(opened.line)
    return list(dict.fromkeys(suspects))


def _advice_on_indent(lines: Sequence[str], trials: Sequence[_Trial]) -> str:
    """Say how to indent a line. The trials parse equally well, and the least shift is first."""
    number = trials[0].line
    least_shift = _shift(lines[number], _indent(trials[0].mended))
    ways = []
    for trial in trials:
        indent = _indent(trial.mended)
        if _shift(lines[number], indent) > least_shift:
            continue
        place = trial.parse.places.get(number, ())
        siblings = [
            other
            for other, its_place in trial.parse.places.items()
            if other != number and its_place[:-1] == place[:-1] and _indent(lines[other]) == indent
        ]
        way = f"by {indent}"
        if siblings:
            sibling = min(siblings, key=lambda other: abs(other - number))
            way += f" to line up with line {sibling + 1}"
        ways.append(way)
    if "\t" in lines[number].removesuffix(lines[number].lstrip()):
        return f"indent with spaces, not tabs: {', or '.join(ways)}"
    return f"its indent of {_indent(lines[number])} does not fit; indent it {', or '.join(ways)}"


def _filled(lines: Sequence[str]) -> list[int]:
    """The numbers of the lines that are neither blank nor a comment."""
    return [number for number, line in enumerate(lines) if line.strip()[:1] not in ("", "#")]


def _shift(line: str, indent: int) -> int:
    """How far a line moves if it is given this indent."""
    return abs(indent - _indent(line.expandtabs(4)))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" "))
