"""Instances from a file: a table, a state on each line, or what the problem's own reader gives."""

import reprlib
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from boardsearch.base.errors import InputError, PluginError, place_of
from boardsearch.base.notation import parse_integer
from boardsearch.core.components import size_name
from boardsearch.files.columns import Columns, Row, plain_name, without_decimals
from boardsearch.files.delimited import possible_headers
from boardsearch.files.lines import LineError, at_line
from boardsearch.files.notes import FileLog
from boardsearch.files.optima import StatedOptimum, stated_cost
from boardsearch.files.reading import Format, LocatedValues, Reading, Record, read_files
from boardsearch.plugins.loading import call_plain, gathered, own_params
from boardsearch.search.defining.definition import Definition, elements_of
from boardsearch.search.defining.world import Entry, PathInstance


class Listed(NamedTuple):
    """An instance of a file, and the optimum that the file states for it."""

    instance: PathInstance
    optimum: StatedOptimum | None


def read_instances(
    definition: Definition,
    pattern: str | Path,
    size: int | None,
    goal: str | None,
    column: str | None,
    options: Mapping[str, Any],
) -> Reading[Record[Listed]]:
    """The instances of a file or a glob. `size` and `goal` are for those that state none."""
    columns = Columns(
        plain_name(column or "state"),
        ("goal", "size", "optimal_cost", "optimal_length"),
        "states",
        config_keys=True,
        also_called={"goal": ("target",)},
        how_to_name="name it with `column` (or --column)",
    )
    reader = _Reader(definition, columns, size, goal, options)
    format = Format(
        columns,
        reader.from_rows,
        reader.from_own_format if definition.reader else reader.from_lines,
        noun="instance",
        json_is_a_table=definition.reader is None,
    )
    return read_files(pattern, format)


class _Reader:
    def __init__(
        self,
        definition: Definition,
        columns: Columns,
        size: int | None,
        goal: str | None,
        options: Mapping[str, Any],
    ) -> None:
        self._definition = definition
        self._columns = columns
        self._size = size
        self._goal = goal
        self._options = options
        self._world_of = cache(lambda size: definition.world_of(size, options))

    def from_rows(self, rows: Iterable[Row], log: FileLog) -> LocatedValues[Listed]:
        found = []
        for line, fields in rows:
            with at_line(line):
                entry = Entry(fields[self._columns.required], fields.get("goal"))
                size = parse_integer(fields["size"], least=1) if "size" in fields else self._size
                instance = self._instance(entry, size)
                listed = Listed(instance, _optimum(fields))
            found.append((line, without_decimals(fields.get("id", "")), listed))
        return _noted(found, log)

    def from_lines(self, lines: Sequence[str], log: FileLog) -> LocatedValues[Listed]:
        """Read a file without a header. All its states must be as long, as no size is stated."""
        found: LocatedValues[Listed] = []
        for line, text in enumerate(lines, 1):
            state, mark, comment = text.partition("#")
            log.skip(line, mark + comment)
            if not state.strip(' \t,;"'):
                continue
            if not found and any(map(str.isalpha, state)):
                headers = (one for one in possible_headers(lines) if one.line == line)
                header = max(headers, key=lambda one: len(one.headings), default=None)
                raise LineError(line, self._columns.missing(header.headings if header else [text]))
            with at_line(line):
                instance = self._instance(Entry(state), self._size)
            if found and instance.size != found[0][2].instance.size:
                raise LineError(
                    line,
                    f"this has {len(instance.start)} numbers, and line {found[0][0]} has "
                    f"{len(found[0][2].instance.start)}. If each line is a state, put a line "
                    f"{self._columns.required!r} above them; if not, remove what is no state",
                )
            found.append((line, "", Listed(instance, None)))
        log.state("layout", "a state a line")
        return _noted(found, log)

    def from_own_format(self, lines: Sequence[str], log: FileLog) -> LocatedValues[Listed]:
        reader = self._definition.reader
        assert reader is not None
        options = own_params(reader, self._options)
        found = []
        for entry in gathered(reader, call_plain(reader, list(lines), log.path, **options)):
            if not isinstance(entry, Entry):
                raise PluginError(
                    f"{place_of(reader)}: {reader.__name__} gave {reprlib.repr(entry)}, "
                    "and not a search.Entry"
                )
            with at_line(entry.line or 0):
                instance = self._instance(entry, self._size)
                optimum = None if entry.optimal_cost is None else stated_cost(entry.optimal_cost)
            name = "" if entry.id is None else str(entry.id)
            found.append((entry.line or 0, name, Listed(instance, optimum)))
        return _noted(found, log)

    def _instance(self, entry: Entry, size: int | None) -> PathInstance:
        world = entry.world or self._world_of(size or len(elements_of(entry.start)))
        goal = self._goal if entry.goal is None else entry.goal
        return self._definition.instance_of(
            Entry(entry.start, goal), self._definition.solved_in(world)
        )


def _optimum(fields: Mapping[str, str]) -> StatedOptimum | None:
    """The optimum that a row states, as a cost or else as a number of moves."""
    name = "optimal_cost" if "optimal_cost" in fields else "optimal_length"
    if name not in fields:
        return None
    try:
        if name == "optimal_cost":
            return stated_cost(fields[name])
        return StatedOptimum(parse_integer(fields[name]), counts_moves=True)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def _noted(found: LocatedValues[Listed], log: FileLog) -> LocatedValues[Listed]:
    """Put the instances' sizes and worlds in the summary."""
    instances = [listed.instance for _, _, listed in found]
    log.state("size", *map(size_name, instances))
    log.state("world", *(one.world.name for one in instances if one.world.name))
    return found
