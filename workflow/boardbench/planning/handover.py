"""Passes a plan from Snakemake to its jobs, in a file from which a job reads only its own part."""

import pickle
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from boardbench.planning.plan import Plan, Shard
from boardsearch.cache.storage import replacing

WHOLE_PLAN = "plan"
FOLDER = Path(".snakemake", "boardbench")


def save(plan: Plan) -> Path:
    """Save the plan under .snakemake/, and return the file's path."""
    path = FOLDER / f"{plan.id}.sqlite"
    parts = {**plan.shards, **plan.tables, **plan.jobs, **plan.audits, **plan.timings}
    parts[WHOLE_PLAN] = replace(plan, shards={})
    with replacing(path) as draft, closing(sqlite3.connect(draft)) as database, database:
        database.execute("CREATE TABLE parts (id TEXT PRIMARY KEY, pickled BLOB)")
        rows = ((name, pickle.dumps((plan.results, part))) for name, part in parts.items())
        database.executemany("INSERT INTO parts VALUES (?, ?)", rows)
    return path


def load(path: Path, name: str) -> tuple[str, Any]:
    """The results folder, and the part with this id."""
    with _opened(path) as database:
        [pickled] = database.execute("SELECT pickled FROM parts WHERE id = ?", (name,)).fetchone()
    results, part = pickle.loads(pickled)
    return results, part


def load_plan(path: Path) -> Plan:
    """The plan as it was saved."""
    with _opened(path) as database:
        rows = database.execute("SELECT * FROM parts")
        parts = {name: pickle.loads(pickled)[1] for name, pickled in rows}
    shards = {name: part for name, part in parts.items() if isinstance(part, Shard)}
    plan: Plan = parts[WHOLE_PLAN]
    return replace(plan, shards=shards)


def _opened(path: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(f"{path.absolute().as_uri()}?immutable=1", uri=True))
