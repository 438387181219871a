"""What `solve --file` does for every problem."""

import sys
from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

from boardbench.cli.instance_view import InstanceView
from boardbench.cli.output import warn
from boardsearch.files.reading import Reading, Record
from boardsearch.tiles.files.reading import Listed

Item = TypeVar("Item", bound=Record[Any] | Listed)


def tasks_from(
    reading: Reading[Item], make: Callable[[Item, str], InstanceView]
) -> list[InstanceView]:
    """Say on stderr what was read, and make a task of each item and its name."""
    print(f"Read {reading.summary}.", file=sys.stderr, flush=True)
    for warning in reading.warnings:
        warn(warning)
    tasks = []
    for item in reading.items:
        name = f"Board {item.id} ({item.origin})" if reading.from_glob else f"Board {item.id}"
        tasks.append(replace(make(item, name), id=item.id, source=item.origin))
    return tasks
