"""What `--file` does for every problem."""

import sys
from collections.abc import Callable
from dataclasses import replace
from typing import Protocol, TypeVar

from boardbench.cli.instance_view import InstanceView
from boardbench.cli.output import warn
from boardsearch.files.reading import Reading


class Located(Protocol):
    """An item of a file."""

    @property
    def id(self) -> str:
        """Its name."""

    @property
    def origin(self) -> str:
        """Its file and line."""


Item = TypeVar("Item", bound=Located)


def views_from(
    reading: Reading[Item], make: Callable[[Item, str], InstanceView], noun: str = "Board"
) -> list[InstanceView]:
    """Say on stderr what was read, and call `make(item, name)` to make a view of each item."""
    print(f"Read {reading.summary}.", file=sys.stderr, flush=True)
    for warning in reading.warnings:
        warn(warning)
    views = []
    for item in reading.items:
        name = f"{noun} {item.id} ({item.origin})" if reading.from_glob else f"{noun} {item.id}"
        views.append(replace(make(item, name), id=item.id, source=item.origin))
    return views
