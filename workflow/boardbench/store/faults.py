"""Finds the runs that are invalid or ended in an error."""

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from boardsearch.core.result import FAULTY

_COLUMNS = ["experiment", "instance_set", "instance", "solver", "repetition", "status", "detail"]


def faulty_runs(runs: pq.ParquetFile) -> pa.Table:
    """What names each of them, and its reason. The file is read a batch at a time."""
    faulty = pc.field("status").isin(list(map(str, FAULTY)))
    batches = runs.iter_batches(columns=_COLUMNS)
    return pa.concat_tables(pa.table(batch).filter(faulty) for batch in batches)
