"""`python -m benchmarks [GROUP ...]` prints a Markdown table of figures against their targets."""

import sys

from benchmarks import core, domains, knight, pipeline, queens, threads, tiles, verdicts
from boardbench.provenance import cpu_name
from boardsearch.jit.compaction import vector_path

GROUPS = {
    # First, while this process is small: a child's peak memory starts at its parent's.
    "pipeline": pipeline.pipeline,
    "studies": pipeline.studies,
    "verdicts": verdicts.verdicts,
    "long-verdicts": verdicts.long_verdicts,
    "tiles": tiles.manhattan,
    "astar": tiles.astar,
    "core": core.core,
    "counters": core.counters,
    "patterns": tiles.patterns,
    "pruning": tiles.pruning,
    "plugins": tiles.plugins,
    "domains": domains.speeds,
    "dibbs": domains.against_dibbs,
    "queens": queens.queens,
    "threads": threads.threads,
    "knight": knight.knight,
    "counts": knight.tour_counts,
}

chosen = sys.argv[1:] or list(GROUPS)
if set(chosen) - set(GROUPS):
    sys.exit(f"The groups are {', '.join(GROUPS)}.")
print(
    f"{cpu_name()}, vector path {vector_path()}\n\n| work | measured | target | |\n"
    "|---|--:|--:|---|"
)
for name in chosen:
    for row in GROUPS[name]():
        print(row, flush=True)
