"""Instance sets that are listed: in a file, or in the config itself."""

from collections.abc import Callable, Collection, Sequence
from typing import Any, TypeVar

from boardbench.config.fields import ConfigModel, Parsed
from boardbench.config.source import ConfigError, at
from boardbench.contract import InstanceInfo, Listing, SetContents
from boardsearch.base.errors import InputError
from boardsearch.core.components import Instance
from boardsearch.files.reading import Reading, Record

Item = TypeVar("Item")


def quoted(noun: str, examples: Sequence[str] = ()) -> Parsed:
    """Annotates a board or a state, which is one string. An editor offers the examples."""

    def parse(value: object) -> str:
        if isinstance(value, str):
            return value
        if value is None or isinstance(value, dict):
            raise InputError(f'write a {noun} as one string in quotes, such as "1 2 3 0"')
        raise InputError(f'write a {noun} as one string in quotes: "{_as_text(value)}"')

    # An editor takes 012345678 for a number, where boardbench keeps the text.
    return Parsed(parse, {"type": ["string", "integer"], "examples": list(examples)})


def not_split(noun: str) -> Parsed:
    """Annotates a list of boards or states. It refuses one board that commas made into a list."""

    def parse(value: Any) -> object:
        numbers = [leaf for leaf in _leaves(value) if isinstance(leaf, int)]
        # Several boards would repeat their tiles, and a long number is a board, such as 123456780.
        is_one_board = numbers == value or len(set(numbers)) == len(numbers)
        if len(numbers) > 1 and is_one_board and max(numbers) < 1000:
            raise InputError(f'write a {noun} as one string in quotes: ["{_as_text(value)}"]')
        return value

    return Parsed(parse)


def _leaves(value: object) -> list[object]:
    if isinstance(value, list):
        return [leaf for item in value for leaf in _leaves(item)]
    return [value]


def _as_text(value: object) -> str:
    """A board that was written as a list, or as a list of rows, in the notation for boards."""
    if not isinstance(value, list):
        return str(value)
    has_rows = any(isinstance(item, list) for item in value)
    return (" / " if has_rows else " ").join(map(_as_text, value))


def first_of(listed: Sequence[Item], first: int | None, noun: str = "board") -> Sequence[Item]:
    """The first `first` items, or all items if `first` is None."""
    if len(listed) < (first or 0):
        raise ConfigError(("first",), f"there are only {len(listed):,} {noun}s")
    return listed[:first]


def check_source(config: ConfigModel, beside_file: Collection[str]) -> None:
    """Check that a set has `sizes` or a `file`.

    With a file, the only other keys allowed are `first` and those in `beside_file`.
    """
    given = {key for key in config.model_fields_set if getattr(config, key) is not None}
    if "file" in given:
        if misplaced := given - {"file", "first", *beside_file}:
            takes = ", ".join(sorted({"first", *beside_file}))
            raise ConfigError(
                (min(misplaced),), f"this does not apply to file, which takes {takes}"
            )
    elif "sizes" not in given:
        raise ConfigError((), "the key 'sizes' is missing, or else 'file'")
    elif "first" in given:
        raise ConfigError(("first",), "this needs a file")


def written_out(key: str, texts: Sequence[str], parse: Callable[[str], Instance]) -> Listing:
    """The instances that a set lists under a key. Each one's id is its place in the list."""
    numbered = []
    for index, text in enumerate(texts):
        with at(key, index):
            numbered.append((parse(text), InstanceInfo(str(index + 1))))
    numbered.sort(key=lambda pair: pair[0].identity)  # so that reordering the list changes no job
    instances, infos = zip(*numbered, strict=True)
    return Listing(instances, infos)


def file_set(reading: Reading[Record[Any]], first: int | None) -> SetContents:
    """The set of a file's instances."""
    records = first_of(reading.items, first)
    infos = [InstanceInfo(one.id, one.origin) for one in records]
    listing = Listing([one.instance for one in records], infos)
    return SetContents(listing, [file_note(reading, first)])


def file_note(reading: Reading[Any], first: int | None) -> str:
    """The one line that a study says about a set's files."""
    taken = f"took the first {first:,} of" if first else "read"
    warnings = (f"Warning: {warning}" for warning in reading.warnings)
    return ". ".join([f"{taken} {reading.summary}", *warnings])
