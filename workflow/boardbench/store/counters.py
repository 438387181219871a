"""Turns a batch's column `counters`, a list of names and values for each run, into columns."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc


def counter_names(counters: pa.ChunkedArray) -> list[str]:
    """The names that any of the runs has, in the order in which they first occur."""
    names: list[str] = pc.unique(pc.struct_field(pc.list_flatten(counters), "name")).to_pylist()
    return names


def counter_values(counters: pa.ChunkedArray, name: str) -> pa.Array:
    """One counter's value in each run. It is null where the run lacks that counter."""
    lists = counters.combine_chunks()
    entries = pc.list_flatten(lists)
    is_wanted = pc.equal(entries.field("name"), name)
    rows = pc.list_parent_indices(lists).filter(is_wanted).to_numpy()
    values = np.zeros(len(lists), np.int64)
    values[rows] = entries.field("value").filter(is_wanted).to_numpy()
    is_missing = np.ones(len(lists), bool)
    is_missing[rows] = False
    return pa.array(values, mask=is_missing)
