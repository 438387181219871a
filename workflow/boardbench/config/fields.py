"""The building blocks of config models: a strict base class, and the kinds of value."""

import math
import re
from collections.abc import Callable, Sequence, Sized
from typing import Annotated, Any, Self, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator

from boardbench.config.source import ConfigError, at
from boardsearch.base.errors import InputError, unknown
from boardsearch.base.notation import parse_flag, parse_integer

Item = TypeVar("Item")
_RANGE = re.compile(r"\s*(\d{1,18})\s*\.\.\s*(\d{1,18})\s*")
_LONGEST_RANGE = 100_000
_MOST_SETTINGS = 1_000_000


class ConfigModel(BaseModel):
    """A mapping in the config. An unknown key is refused with the nearest known one."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            raise InputError(f"expected keys and values, such as {next(iter(cls.model_fields))}: …")
        if cls.model_config["extra"] == "forbid":
            for key in given.keys() - cls.model_fields.keys():
                with at(key):
                    raise unknown("key", key, cls.model_fields)
        return given

    @classmethod
    def parse(cls, given: Any, others: Sequence[str] = ()) -> Self:
        """Validate a mapping, and raise the first fault as a ConfigError.

        The keys in `others` are allowed but ignored.
        """
        if others:
            for key in given.keys() - {*cls.model_fields, *others}:
                with at(key):
                    raise unknown("key", key, [*others, *cls.model_fields])
            given = {key: value for key, value in given.items() if key not in others}
        try:
            return cls.model_validate(given)
        except ValidationError as faults:
            fault = faults.errors()[0]
            place = fault["loc"]
            cause = fault.get("ctx", {}).get("error")
            if fault["type"] == "missing":
                raise ConfigError(place[:-1], f"the key {place[-1]!r} is missing") from None
            if cause is not None:
                raise ConfigError(place + getattr(cause, "place", ()), str(cause)) from None
            wording = {"too_short": "it is empty", "dict_type": "expected keys and values"}
            raise ConfigError(place, wording.get(fault["type"], fault["msg"])) from None


def as_list(value: object) -> list[Any]:
    """Parse a list. A single value becomes a list of one, and `5..8` becomes 5, 6, 7, 8."""
    written = value if isinstance(value, list | tuple) else [value]
    items: list[Any] = []
    for item in written:
        ends = _RANGE.fullmatch(item) if isinstance(item, str) else None
        if not ends:
            items.append(item)
            continue
        first = int(ends[1])
        last = int(ends[2])
        if last < first:
            raise InputError(f"the range {item} must start with its smaller end")
        if last - first >= _LONGEST_RANGE:
            raise InputError(f"the range {item} has more than {_LONGEST_RANGE:,} values")
        items += range(first, last + 1)
    if not items or value is None:
        raise InputError("it is empty; give a value or leave the key out")
    return items


def parse_text(value: object) -> str:
    """A name or other single piece of text."""
    if value is None or not str(value).strip():
        raise InputError("this is empty; give one name or piece of text")
    if isinstance(value, list | dict):
        raise InputError(f"expected one name or piece of text, not {value!r}")
    return str(value).lower() if isinstance(value, bool) else str(value)


def check_settings(*axes: Sized) -> None:
    """Refuse a set with too many combinations of its keys' values, before any is built."""
    settings = math.prod(map(len, axes))
    if settings > _MOST_SETTINGS:
        raise InputError(f"it has {settings:,} settings, more than the limit of {_MOST_SETTINGS:,}")


def parsed(parse: Callable[[Any], Any]) -> BeforeValidator:
    """Validate a field with one of the library's parsers."""
    return BeforeValidator(lambda value: parse(value))


Many = Annotated[tuple[Item, ...], parsed(as_list)]
Text = Annotated[str, parsed(parse_text)]
Flag = Annotated[bool, parsed(parse_flag)]
Positive = Annotated[int, parsed(lambda value: parse_integer(value, least=1))]
Seed = Annotated[int, parsed(lambda value: parse_integer(value, least=-(2**63)))]
