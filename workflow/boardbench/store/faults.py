"""Finds the runs that are invalid or ended in an error."""

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from boardsearch.core.result import FAULTY

_COLUMNS = ["experiment", "instance_set", "instance", "solver", "repetition", "status", "detail"]


def faulty_runs(runs: pq.ParquetFile) -> pa.Table:
    """The identifying columns and the reason of each faulty run. The file is read in chunks."""
    faulty = pc.field("status").isin(list(map(str, FAULTY)))
    chunks = runs.iter_batches(columns=_COLUMNS)
    return pa.concat_tables(pa.table(chunk).filter(faulty) for chunk in chunks)
