"""Runs a C program that prints only a cost and its counts, as a solver for the pancake puzzle."""

import subprocess
from pathlib import Path

from boardsearch import Found, search

PROGRAM = Path(__file__).with_name("pancake_ida")  # `make` compiles it


@search.solver("pancake", optimal=True, title="IDA* in C", files=PROGRAM.name)
def pancake_ida(instance, limits):
    """IDA* with the gap heuristic, as a separate C program."""
    # The program sorts the stack, so each pancake is renamed after its place in the goal.
    stack = [instance.goal.index(pancake) for pancake in instance.start]
    arguments = [PROGRAM, limits.time or 0, limits.nodes or 0, *stack]
    printed = subprocess.check_output(list(map(str, arguments)), text=True)
    values = dict(line.split() for line in printed.splitlines())
    cost = int(values["cost"]) if "cost" in values else None
    expanded = int(values["expanded"])
    return Found(
        cost=cost,
        limit=values.get("limit"),
        iterations=expanded if cost is None else expanded + 1,
        expanded=expanded,
        generated=int(values["generated"]),
        counters={"thresholds": int(values["thresholds"])},
    )
