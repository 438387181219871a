"""How numbers, sizes, squares, times, memory and paths are written, in a config or a command."""

import math
import numbers
import re
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from pathlib import Path

from boardsearch.base.errors import InputError

Square = tuple[int, int]

_BYTE_UNITS = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9, "t": 10**12}
_BYTE_UNITS |= {"ki": 2**10, "mi": 2**20, "gi": 2**30, "ti": 2**40}
_TIME_UNITS = {"": 1, "ms": 1e-3, "s": 1, "min": 60, "h": 3600, "d": 86400}
_LEAST_SECONDS = 1e-9
LARGEST_INTEGER = 2**63 - 1


def parse_integer(value: object, least: int = 0, most: int = LARGEST_INTEGER) -> int:
    """An integer within bounds; `1e9` and `1_000` are accepted."""
    try:
        number = Decimal(str(value))
    except InvalidOperation:
        number = Decimal("nan")
    if not number.is_finite() or number != number.to_integral_value():
        raise InputError(f"{value!r} is not a whole number{_comma_hint(value)}")
    _check_bounds(value, number, least, most)
    return int(number)


def parse_number(value: object, least: float = 0, most: float = math.inf) -> float:
    """A finite number within bounds."""
    try:
        number = float(str(value))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise InputError(f"{value!r} is not a number{_comma_hint(value)}")
    _check_bounds(value, number, least, most)
    return number + 0.0  # adding 0 turns -0 into 0


def _comma_hint(value: object) -> str:
    has_comma = re.fullmatch(r"[\d.]+,[\d,.]*", str(value))
    return "; write it with no comma, like 1000 or 1.5" if has_comma else ""


def _check_bounds(value: object, number: Decimal | float, least: float, most: float) -> None:
    if number < least:
        raise InputError(f"{value} is too small; the least is {least:,}")
    if number > most:
        raise InputError(f"{value} is too large; the limit is {most:,}")


def parse_seconds(value: object) -> float:
    """A positive length of time: seconds, or a number with ms, s, min, h or d."""
    units = "|".join(_TIME_UNITS)
    match = re.fullmatch(rf"(.*?)\s*({units})", str(value).strip().lower())
    seconds = math.nan
    if match:
        with suppress(InputError):
            seconds = parse_number(match[1], -math.inf) * _TIME_UNITS[match[2]]
    if not math.isfinite(seconds):
        raise InputError(f"{value!r} is not a time; write it like 10, 500ms, 15min or 2h")
    if seconds < _LEAST_SECONDS:
        raise InputError(f"a time limit must be more than 0, and at least 1 ns, not {value}")
    return seconds


def parse_flag(value: object) -> bool:
    """A boolean from true, yes or on, or from false, no or off."""
    word = str(value).lower()
    if word not in ("true", "yes", "on", "false", "no", "off"):
        raise InputError(f"{value!r} is neither true nor false")
    return word in ("true", "yes", "on")


def parse_size(value: object, least: int, most: int) -> tuple[int, int]:
    """Rows and columns from `N` or `RxC`, each side within bounds."""
    sides = re.split(r"[xX×]", str(value))
    if len(sides) > 2 or not all(re.fullmatch(r"\s*[\d_.eE+-]+\s*", side) for side in sides):
        raise InputError(f"{value!r} is not a size; write N or ROWSxCOLS, such as 4 or 3x5")
    try:
        return parse_integer(sides[0], least, most), parse_integer(sides[-1], least, most)
    except InputError as error:
        raise InputError(f"size {value}: {error}") from None


def parse_square(value: object) -> Square:
    """A square from `ROW,COL` or a pair of integers."""
    if isinstance(value, tuple | list) and all(isinstance(v, numbers.Integral) for v in value):
        value = ",".join(map(str, value))
    match = re.fullmatch(r"\s*\(?\s*(-?\d{1,18})\s*,\s*(-?\d{1,18})\s*\)?\s*", str(value))
    if not match:
        raise InputError(f'{value!r} is not a square; write "ROW,COL", such as "0,2"')
    return int(match[1]), int(match[2])


def check_on_board(square: Square, rows: int, cols: int, role: str) -> None:
    """Refuse a square outside the board."""
    row, col = square
    if not (0 <= row < rows and 0 <= col < cols):
        raise InputError(
            f"{role} {row},{col} is off the {rows}x{cols} board; "
            f"rows count from 0 to {rows - 1} and columns from 0 to {cols - 1}"
        )


def parse_bytes(value: object) -> int:
    """An amount of memory: bytes, or a number with kB, MB, GB, TB (powers of 10) or KiB to TiB."""
    text = str(value).strip().lower().replace("_", "")
    match = re.fullmatch(r"(\d+\.?\d*(?:e\+?\d{1,2})?)\s*([kmgt]i?)?b?", text)
    amount = int(Decimal(match[1]) * _BYTE_UNITS[match[2] or ""]) if match else 0
    if not 0 < amount <= LARGEST_INTEGER:
        raise InputError(f"{value!r} is not an amount of memory; write it like 500MB or 2GB")
    return amount


def parse_path(value: str | Path) -> Path:
    """A path, in which a leading ~ or ~USER is a home folder."""
    path = Path(value)
    try:
        return path.expanduser()
    except RuntimeError:
        if Path(path.parts[0]).exists():
            return path
        raise InputError(
            f"{value} starts with the home folder of {path.parts[0][1:]!r}, "
            f"but there is no such user; for your own, write ~/{str(path)[1:]}"
        ) from None


def format_count(count: int, noun: str) -> str:
    """Such as "1 run" or "2,000 runs"."""
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def format_bytes(amount: float) -> str:
    """An amount of memory to three digits, in the largest unit of which there is at least one."""
    for unit in ("B", "kB", "MB", "GB", "TB"):
        if amount < 999.5:
            return f"{amount:.3g} {unit}"
        amount /= 1000
    return f"{amount:.3g} PB"
