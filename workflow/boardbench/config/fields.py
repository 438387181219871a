"""The building blocks of config models: a strict base class, and the kinds of value."""

import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence, Sized
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Self, TypeVar

from pydantic import (
    BaseModel,
    ConfigDict,
    GetCoreSchemaHandler,
    GetJsonSchemaHandler,
    ValidationError,
    model_validator,
)
from pydantic_core import CoreSchema, core_schema

from boardbench.config.source import ConfigError, at
from boardbench.contract import PATHS, module_of
from boardsearch.base.errors import InputError, nearest, unknown
from boardsearch.base.notation import LARGEST_INTEGER, parse_flag, parse_integer, parse_number
from boardsearch.core.components import Parameter, one_of
from boardsearch.core.parameters import parse_param
from boardsearch.core.problem import packaged_problems

Item = TypeVar("Item")
Schema = dict[str, Any]  # a JSON Schema

# What an editor's YAML reader may make of a name, such as 2024 or true.
TEXT: Schema = {"type": ["string", "number", "boolean"]}
NUMBER_PATTERN = r"[+-]?[0-9_.]+([eE][+-]?[0-9]+)?"
# An editor shows `patternErrorMessage` in place of the pattern. Other readers ignore it.
SIZE: Schema = {
    "type": ["integer", "string"],
    "pattern": r"^[0-9_.eE+ ]+([xX×][0-9_.eE+ ]+)?$",
    "patternErrorMessage": "Write a size like 4 or 3x5. A list needs brackets.",
}

_RANGE = re.compile(r"\s*(\d{1,18})\s*\.\.\s*(\d{1,18})\s*")
_OTHER_RANGE = re.compile(r"(\d+)\s*(?:-|–|:|to|\.\.\.|…)\s*(\d+)")
_NAME = r"(?:max\([^()]*\)|[\w*]+)"
_SURELY_MISSPELT = 0.8  # the likeness of two keys, from 0 to 1
_LONGEST_RANGE = 100_000
_MOST_SETTINGS = 1_000_000


class ConfigModel(BaseModel):
    """A mapping in the config. An unknown key is refused with the nearest known one."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    home: ClassVar[str | None] = None  # where its keys belong, such as "in an experiment"

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            raise InputError(not_a_mapping(given, next(iter(cls.model_fields))))
        if cls.model_config["extra"] == "forbid":
            cls._refuse_unknown(given, list(cls.model_fields))
        return given

    @classmethod
    def _refuse_unknown(cls, given: Mapping[str, Any], known: Sequence[str]) -> None:
        for key, value in given.items():
            if key not in known:
                with at(key):
                    raise cls.unknown_key(key, value, known)

    @classmethod
    def unknown_key(cls, key: str, value: object, known: Iterable[str]) -> InputError:
        """The error for a key that is misspelt, or that belongs elsewhere in the config."""
        choices = list(known)
        if key.startswith("-") and key[1:] in choices:
            return InputError(f"a dash needs a space after it; write `- {key[1:]}:`")
        if nearest(key, choices, _SURELY_MISSPELT):
            return unknown("key", key, choices)
        homes = [home for home in homes_of(key) if home != cls.home]
        if not homes and isinstance(value, dict) and "problem" in value:
            homes = ["under `instance_sets`"]
        if not homes and isinstance(value, dict) and "solvers" in value:
            homes = ["under `experiments`"]
        return misplaced(key, homes) if homes else unknown("key", key, choices)

    @classmethod
    def parse(cls, given: Any, others: Sequence[str] = ()) -> Self:
        """Validate a mapping, and raise the first fault as a ConfigError.

        The keys in `others` are allowed but ignored.
        """
        if others:
            cls._refuse_unknown(given, [*others, *cls.model_fields])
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
                message = str(cause)
            elif fault["type"] in ("dict_type", "too_short"):
                message = not_a_mapping(fault["input"], "NAME")
            else:
                message = fault["msg"]
            if len(place) == 1 and isinstance(fault["input"], list):
                plural = f"{place[0]}s"
                if plural in cls.model_fields:
                    message += f"; for several, write `{plural}: {bracketed(fault['input'])}`"
            raise ConfigError(place + getattr(cause, "place", ()), message) from None


def homes_of(key: str) -> list[str]:
    """The parts of a config that have this key, such as "in an experiment"."""
    for folder in (*packaged_problems(), PATHS):
        module_of(folder, "sets")  # it declares the model of that problem's sets
    models = ConfigModel.__subclasses__()
    return sorted({model.home for model in models if model.home and key in model.model_fields})


def misplaced(key: str, homes: Sequence[str]) -> InputError:
    """The error for a key that belongs in one of these parts of the config."""
    return InputError(f"{key!r} belongs {' or '.join(homes)}; move it there, or mend its indent")


def not_a_mapping(given: object, first_key: str) -> str:
    """The message for a value that is given where keys and values are expected."""
    if given is None or given == {}:
        return f"it is empty; indent its keys below it, such as `{first_key}: …`"
    if isinstance(given, list):
        return f"expected keys and values, not a list; write `{first_key}: …` with no dash"
    if joined := re.match(r"([A-Za-z_.]+) *[:=] *(\S+)", str(given)):
        return f"a key needs a colon and a space after it; write `{joined[1]}: {joined[2]}`"
    return f"expected keys and values, such as `{{{first_key}: {given}}}`"


def bracketed(items: Iterable[object]) -> str:
    """A list as it is written in a config."""
    return f"[{', '.join(map(str, items))}]"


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


def parse_list(parse: Callable[[list[Any]], Item], value: object) -> Item:
    """Call `parse` with `as_list(value)`. If the list is mistyped, say how to write it."""
    items = as_list(value)
    try:
        return parse(items)
    except ValueError as error:  # an InputError, or pydantic's ValidationError
        retyped = [word for item in items for word in _retyped(item)]
        try:
            parse(as_list(retyped))
        except ValueError:
            raise error from None
    mistyped = next(item for item in items if _retyped(item) != [item])
    advice = f"for several, write {bracketed(retyped)}"
    if re.fullmatch(r"\d+,\d+", mistyped):
        advice += f"; for a decimal, {mistyped.replace(',', '.')}"
    raise InputError(f"{mistyped!r} is not one value; {advice}")


def parse_values(parameter: Parameter, value: object) -> list[Any]:
    """Parse the values that a config lists for a parameter of a solver or of a generator."""

    def parse(items: list[Any]) -> list[Any]:
        return [parse_param(parameter, item) for item in items]

    if parameter.default is None:  # one value may have spaces or dashes, as a partition has
        return parse(as_list(value))
    return parse_list(parse, value)


def _retyped(item: object) -> list[object]:
    """The values that a text such as `3, 4`, `3 4` or `3-5` may stand for."""
    if not isinstance(item, str) or re.search(r"\d,\d{3}\b", item):  # 1,000 is no list
        return [item]
    return list(re.split(r"[,;\s]+", _OTHER_RANGE.sub(r"\1..\2", item).strip(",; ()[]")))


def _names(value: object) -> object:
    """Refuse several names that are not in brackets."""
    if isinstance(value, str) and re.fullmatch(rf"{_NAME}(\s*,\s*{_NAME})+", value):
        names = re.findall(_NAME, value)
        quoted = [f'"{name}"' if "," in name else name for name in names]
        raise InputError(f"{value!r} is not one name; for several, write {bracketed(quoted)}")
    return value


def parse_text(value: object) -> str:
    """A name or other single piece of text."""
    if value is None or not str(value).strip():
        raise InputError("this is empty; give one name or piece of text")
    if isinstance(value, list):
        raise _not_a_list(value)
    if isinstance(value, dict):
        raise InputError(
            "expected one name or piece of text, not keys and values; "
            "if the text has a colon or braces, put it in quotes"
        )
    return str(value).lower() if isinstance(value, bool) else str(value)


def check_settings(*axes: Sized) -> None:
    """Refuse a set with too many combinations of its keys' values, before any is built."""
    settings = math.prod(map(len, axes))
    if settings > _MOST_SETTINGS:
        raise InputError(f"it has {settings:,} settings, more than the limit of {_MOST_SETTINGS:,}")


@dataclass(frozen=True, eq=False)
class Parsed:
    """Annotates a field with its parser, and with a JSON Schema of what that parser accepts.

    With no schema, that of the annotated type applies.
    """

    parse: Callable[[Any], Any]
    schema: Schema | None = None

    def __get_pydantic_core_schema__(self, kind: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        return core_schema.no_info_before_validator_function(self.parse, handler(kind))

    def __get_pydantic_json_schema__(self, core: CoreSchema, handler: GetJsonSchemaHandler) -> Any:
        return handler(core) if self.schema is None else dict(self.schema)


@dataclass(frozen=True)
class _AsList:
    """Annotates a tuple, which may be written in any way that `as_list` takes."""

    least: int  # 0 if it may also be written []

    def _validate(self, value: object, validate: Callable[[Any], Any]) -> Any:
        return () if value == [] and not self.least else parse_list(validate, value)

    def __get_pydantic_core_schema__(self, kind: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        return core_schema.no_info_wrap_validator_function(self._validate, handler(kind))

    def __get_pydantic_json_schema__(self, core: CoreSchema, handler: GetJsonSchemaHandler) -> Any:
        return one_or_many(handler(core)["items"], self.least)


def one_or_many(item: Schema, least: int = 1) -> Schema:
    """The schema of a value that `as_list` takes, given that of one item."""
    if "pattern" in item:  # it is a number, or may be one
        item = item | {"pattern": f"{item['pattern']}|^{_RANGE.pattern}$"}
    return {"anyOf": [item, {"type": "array", "items": item, "minItems": least}]}


def single(parse: Callable[[Any], Any], schema: Schema) -> Parsed:
    """Annotates a field that takes one value, and no list."""

    def parse_one(value: object) -> Any:
        if isinstance(value, list):
            raise _not_a_list(value)
        if value is None and "null" not in schema.get("type", ()):
            raise InputError("it is empty; give a value or leave the key out")
        return parse(value)

    return Parsed(parse_one, schema)


def _not_a_list(value: list[Any]) -> InputError:
    return InputError(f"this takes one value, not the list {bracketed(value)}")


def integer(least: int, most: int = LARGEST_INTEGER) -> Parsed:
    """Annotates an integer within bounds."""
    return single(lambda value: parse_integer(value, least, most), numeric("integer", least, most))


def number(least: float, most: float) -> Parsed:
    """Annotates a number within bounds."""
    return single(lambda value: parse_number(value, least, most), numeric("number", least, most))


def numeric(kind: str, least: float, most: float = LARGEST_INTEGER) -> Schema:
    """The schema of an "integer" or a "number". An editor reads one such as 1_000 as a string."""
    schema: Schema = {
        "type": [kind, "string"],
        "pattern": f"^ *{NUMBER_PATTERN} *$",
        "patternErrorMessage": "Write a number. A list needs brackets.",
    }
    if least > -LARGEST_INTEGER:
        schema["minimum"] = least
    if most < LARGEST_INTEGER:
        schema["maximum"] = most
    return schema


def choice(kind: str, choices: Sequence[str]) -> Parsed:
    """Annotates one of a fixed set of words."""
    return single(one_of(kind, choices), {"enum": list(choices)})


def suggesting(examples: Iterable[str]) -> Parsed:
    """Annotates a name. An editor offers the examples, and allows any other name too."""
    return Parsed(parse_text, TEXT | {"examples": list(examples)})


def any_case(*words: str) -> str:
    """A pattern for these words in any case. JSON Schema's patterns have no flag for that."""
    spelt = ("".join(f"[{letter}{letter.upper()}]" for letter in word) for word in words)
    return f"({'|'.join(spelt)})"


_FLAG: Schema = {
    "type": ["boolean", "string"],
    "pattern": f"^{any_case('true', 'false', 'yes', 'no', 'on', 'off')}$",
    "patternErrorMessage": "Write true or false.",
}

Many = Annotated[tuple[Item, ...], _AsList(least=1)]
ManyOrNone = Annotated[tuple[Item, ...], _AsList(least=0)]
Names = Annotated[Many[Item], Parsed(_names)]  # none of which has a comma in it
Text = Annotated[str, Parsed(parse_text, TEXT)]
Flag = Annotated[bool, single(parse_flag, _FLAG)]
Positive = Annotated[int, integer(1)]
Seed = Annotated[int, integer(-(2**63))]
