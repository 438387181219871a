"""Turns the results into marks.csv, with a row for each file. The rule in `mark` is yours."""

import pandas as pd

PASSES = ("admissible", "passed a sample")


def mark(row: pd.Series) -> int:
    """Out of 10: 2 for a solver that runs, 2 for solving all, 3 for the audit, 3 for strength."""
    if pd.isna(row.solver):
        return 0
    solved_all = row.solved == row.runs
    passed = row.audit in PASSES
    points = 2
    if solved_all:
        points += 2
    if passed:
        points += 3
    if solved_all and passed and row.expanded <= row.manhattan:
        points += 3
    return points


files = pd.read_csv("results/tables/plugins.csv")
ranking = pd.read_csv("results/tables/assignment--ranking.csv")
manhattan = ranking[ranking.solver == "astar+manhattan"].set_index("size").expanded
ranking["manhattan"] = ranking["size"].map(manhattan)
marks = files.merge(ranking, on="file", how="left").convert_dtypes()
marks["mark"] = marks.apply(mark, axis=1)
# The ranking has a row for each size. A file gets the lowest of its marks.
marks = marks.loc[marks.groupby("file").mark.idxmin()]
marks = marks[["file", "mark", "status", "rank", "solved", "audit", "detail"]]
marks.to_csv("marks.csv", index=False)
print(marks.drop(columns="detail").astype("string").fillna("").to_string(index=False))
