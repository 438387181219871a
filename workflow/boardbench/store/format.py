"""The columns of the result files, and their version. docs/results.md gives the meanings."""

import base64
import json
import zlib
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.json
import pyarrow.parquet as pq
from numpy.typing import NDArray

from boardbench.contract import PATHS, recorder_of
from boardbench.store import migration
from boardbench.store.descriptions import Facts
from boardsearch.base.errors import InputError
from boardsearch.cache.hashing import checksum
from boardsearch.cache.storage import replacing
from boardsearch.core.counters import BUILT_IN, NAMED
from boardsearch.core.problem import packaged_problems
from boardsearch.core.result import Status

FORMAT_VERSION = 3
LONGEST_STORED_SOLUTION = 10_000


def _schema(columns: Mapping[str, str]) -> pa.Schema:
    """Build a schema from a mapping of space-separated column names to Arrow type aliases."""
    return pa.schema(
        (name, pa.list_(pa.int32()) if alias == "list" else pa.type_for_alias(alias))
        for names, alias in columns.items()
        for name in names.split()
    )


OUTCOME = _schema(
    {
        "status detail": "string",
        "iterations expanded generated backtracks initial_h path_length": "int64",
        "solution": "list",
        "solution_count distinct_count": "int64",
        "claims_optimal verified": "bool",
        "cpu_seconds wall_seconds setup_seconds": "float64",
        "peak_memory_bytes": "int64",
        "compiled": "bool",
        "solutions_file host cpu": "string",
    }
)
# A new column goes at the end of a file, so that the others keep their positions.
_ADDED_OUTCOME = _schema({"path_cost bound initial_estimate": "float64", "tuned": "bool"})
_ADDED_INSTANCE = _schema({"optimal_cost": "float64", "size": "int64"})
_SOURCE = _schema({"source": "string"})
_IMPROVEMENT = pa.struct(_schema({"seconds": "float64", "iterations": "int64", "cost": "float64"}))
_ADDED_OUTCOME = _ADDED_OUTCOME.append(pa.field("improvements", pa.list_(_IMPROVEMENT)))
_CAUSES = _schema({"limit": "string", "random": "bool"})
_NAMED_COUNTERS = [counter.name for counter in NAMED]
BATCH = pa.schema(
    [
        *_schema({"instance_key repetition": "int64", "warning": "string"}),
        *(field for field in OUTCOME if field.name not in _NAMED_COUNTERS),
        *_ADDED_OUTCOME,
        *_CAUSES,
        pa.field("counters", pa.list_(pa.struct(_schema({"name": "string", "value": "int64"})))),
    ]
)
# The columns of every runs.parquet. The counters of plug-ins follow them.
RUNS = pa.schema(
    [
        *_schema({"experiment instance_set instance problem": "string", "rows cols": "int64"}),
        *_schema({"task solver algorithm heuristic params": "string", "repetition": "int64"}),
        *OUTCOME,
        *_schema({"optimal_length instance_key threads": "int64", "code_version": "string"}),
        *_schema({"reference_seconds": "float64"}),  # only format version 2 has values here
        *_ADDED_OUTCOME,
        *_ADDED_INSTANCE,
        *_CAUSES,
        *(pa.field(name, pa.int64()) for name in _NAMED_COUNTERS if name not in OUTCOME.names),
    ]
)
_TURN = _schema(
    {
        "round turn repetition": "int64",
        "repeated": "bool",
        "status detail limit": "string",
        "iterations expanded generated": "int64",
        "path_cost cpu_seconds wall_seconds": "float64",
        "threads instance_key": "int64",
        "host cpu": "string",
    }
)
# In `work/`, a solver is known by a number, so that it can be renamed.
STORED_TURNS = pa.schema([pa.field("contestant", pa.int64()), *_TURN])
TIMINGS = pa.schema(
    [*_schema({"experiment instance_set instance problem solver": "string"}), *_TURN]
)
# The columns that analysis adds to a section's runs and to the tables made from them. The column
# of a generator's parameter, or of a counter, must not have one of these names.
_WORKING_COLUMNS = """
    accuracy answered audit best branching coverage covered depth failed failed_audit file geomean
    given group high instance_row instances interval is_expected least log low lower mean median
    memory metric most n name only_baseline only_solver p p_holm pairs par2 path_ratio rank ratio
    runs series set setup solvers statistic stopped stretch success time timed_out trivial upper
    value verdict winner x y zeros
"""


def instance_schema(axes: Mapping[str, str] | None = None) -> pa.Schema:
    """The columns that all problems share, each problem's own, and those of users' generators."""
    shared = {"instance_set instance problem": "string", "rows cols": "int64", "task": "string"}
    shared |= {"instance_key optimal_length seed": "int64", "generator": "string"}
    own = [_schema(recorder_of(folder).columns) for folder in (*packaged_problems(), PATHS)]
    return pa.unify_schemas(
        [_schema(shared), *own, _ADDED_INSTANCE, _SOURCE, pa.schema((axes or {}).items())]
    )


@cache
def taken_columns() -> frozenset[str]:
    """The names that mean something in the result files, or in the analysis of them."""
    return frozenset(
        {*Status, *_WORKING_COLUMNS.split(), *BATCH.names, *RUNS.names, *instance_schema().names}
    )


def counter_column(name: str, axes: Collection[str] = ()) -> str:
    """The column of a counter: its name, or counter_NAME if that name means something else."""
    is_taken = name in taken_columns() or name in axes
    return f"counter_{name}" if is_taken and name not in BUILT_IN else name


def counter_columns(runs: pq.ParquetFile) -> list[str]:
    """The columns of a runs.parquet that are counters: the built-in ones, then the plug-ins'."""
    return [*BUILT_IN, *(name for name in runs.schema_arrow.names if name not in RUNS.names)]


def stamped(schema: pa.Schema, **facts: object) -> pa.Schema:
    """A schema whose metadata has the format version and, as JSON, some facts."""
    entries = {"format_version": FORMAT_VERSION, **facts}
    return schema.with_metadata(
        {f"boardbench.{key}": json.dumps(value) for key, value in entries.items()}
    )


def from_json_lines(source: Path | pa.Buffer, schema: pa.Schema, longest: int = 0) -> pa.Table:
    """Read a table from one JSON object a line. A line may have 4 MB plus `longest` bytes."""
    reading = pyarrow.json.ReadOptions(use_threads=False, block_size=2**22 + longest)
    return pyarrow.json.read_json(source, reading, pyarrow.json.ParseOptions(schema))


def write(table: pa.Table, path: Path, **facts: object) -> None:
    """Write a Parquet file whole or not at all."""
    with replacing(path) as draft:
        write_to(draft, table, **facts)


def write_to(target: Path | pa.NativeFile, table: pa.Table, **facts: object) -> None:
    """Write a table as Parquet, with some facts in its metadata."""
    pq.write_table(table.replace_schema_metadata(stamped(table.schema, **facts).metadata), target)


def to_numpy(column: pa.ChunkedArray) -> NDArray[Any]:
    """A column as an array, in which a null number is NaN, and true is 1.

    PyArrow's own method imports pandas, which would take longer than most jobs' runs.
    """
    if pa.types.is_string(column.type):
        return np.array(column.to_pylist(), object)
    if not len(column):
        return np.empty(0, column.type.to_pandas_dtype())
    if column.null_count or pa.types.is_boolean(column.type):
        return np.array(column.to_pylist(), float)
    return np.concatenate([np.from_dlpack(chunk) for chunk in column.chunks])


def open_file(path: Path, categories: Sequence[str] = ()) -> pq.ParquetFile:
    """Open a result file, refusing one that is damaged or from a later boardbench."""
    try:
        file = pq.ParquetFile(path, read_dictionary=categories)
    except FileNotFoundError:
        raise InputError(f"{path} does not exist") from None
    except (OSError, pa.ArrowException) as error:
        raise InputError(
            f"{path} cannot be read ({error}); run the workflow to have it made again"
        ) from None
    version = fact(file, "format_version") or 1
    if version > FORMAT_VERSION:
        raise InputError(f"{path} has format version {version}; upgrade boardbench to read it")
    return file


def open_results(path: Path, columns: Sequence[str]) -> pq.ParquetFile:
    """Open runs.parquet or instances.parquet, refusing a Parquet file without these columns."""
    file = open_file(path)
    for name in columns:
        if name not in (*file.schema_arrow.names, *migration.ADDED_COLUMNS):
            raise InputError(f"{path} is not a boardbench result: it has no column {name!r}")
    return file


def read(path: Path, columns: list[str] | None = None, categories: Sequence[str] = ()) -> pa.Table:
    """Read columns of a result file of any format version; by default, all its stored columns."""
    file = open_file(path, categories)
    return _migrated(file, columns, lambda names: file.read(names, use_threads=False))


def take(path: Path, rows: Sequence[int], columns: list[str]) -> pa.Table:
    """Read the rows with these numbers, in that order. Only their row groups are read."""
    file = open_file(path)
    wanted = np.asarray(rows, np.int64)

    def read_rows(names: list[str]) -> pa.Table:
        parts = [file.schema_arrow.empty_table().select(names)]
        first = 0
        for group in range(file.num_row_groups):
            end = first + file.metadata.row_group(group).num_rows
            inside = np.sort(wanted[(first <= wanted) & (wanted < end)])
            if len(inside):
                parts.append(file.read_row_group(group, names).take(inside - first))
            first = end
        # The rows were read in sorted order. The inverse permutation gives the order asked for.
        return pa.concat_tables(parts).take(wanted.argsort().argsort())

    return _migrated(file, columns, read_rows)


def _migrated(
    file: pq.ParquetFile, columns: list[str] | None, read_stored: Callable[[list[str]], pa.Table]
) -> pa.Table:
    """The columns that are asked for, including those that are newer than the file."""
    stored = file.schema_arrow.names
    columns = columns or stored
    missing = [name for name in columns if name not in stored]
    if not missing:
        return read_stored(columns)
    sources = [source for name in missing for source in migration.ADDED_COLUMNS[name]]
    needed = dict.fromkeys([*columns, *sources, "instance_key"])
    table = read_stored([name for name in needed if name in stored])
    schema = pa.unify_schemas([RUNS, instance_schema()])
    for name in missing:
        table = table.append_column(name, migration.added_column(schema.field(name), table))
    return table.select(columns)


def checksum_of_rows(path: Path) -> str:
    """A hash of a result file's rows. The footer, which has the metadata, is left out."""
    with pa.memory_map(str(path)) as file:
        # The metadata is followed by its length and by Parquet's magic number, 4 bytes each.
        footer_bytes = open_file(path).metadata.serialized_size + 8
        rows = file.read_buffer(file.size() - footer_bytes)
        return checksum(memoryview(rows))


def fact(file: pq.ParquetFile, key: str) -> Any:
    """One of the facts in a file's metadata; None if it is not there."""
    metadata = file.schema_arrow.metadata or {}
    return json.loads(metadata.get(f"boardbench.{key}".encode(), "null"))


def packed(value: object) -> str:
    """A large fact as compressed text, since Parquet does not compress its metadata."""
    return base64.b64encode(zlib.compress(msgspec.json.encode(value))).decode()


def unpacked(text: str) -> Any:
    """The fact that `packed` was given."""
    return msgspec.json.decode(zlib.decompress(base64.b64decode(text)))


def facts_of(runs: pq.ParquetFile) -> Facts:
    """All the facts of a runs.parquet of any format version."""
    stored = {
        key.decode().removeprefix("boardbench."): json.loads(value)
        for key, value in (runs.schema_arrow.metadata or {}).items()
        if key.startswith(b"boardbench.")
    }
    return msgspec.convert(migration.current_facts(stored, runs), Facts)
