"""A general solver beside the special ones: OR-Tools' CP-SAT, on queens and on knight's tours.

It needs `pip install ortools`. Its conflicts, the dead ends that it learns from, are reported as
iterations, so a node limit bounds them.
"""

import random
from itertools import product

from ortools.sat.python import cp_model

from boardsearch import Found, knight, queens


@queens.algorithm()
def cp_sat(instance, limits):
    """CP-SAT, with a row for each column, all different along the rows and both diagonals."""
    model = cp_model.CpModel()
    n = instance.n
    rows = [model.new_int_var(0, n - 1, f"row {col}") for col in range(n)]
    for slope in (-1, 0, 1):
        model.add_all_different(row + slope * col for col, row in enumerate(rows))
    for row, col in instance.placed:
        model.add(rows[col] == row)
    return solve(model, limits, lambda solver: [solver.value(row) for row in rows])


@knight.algorithm()
def cp_sat_circuit(instance, limits):
    """CP-SAT, with a circuit through all the squares. An open tour jumps back to its start."""
    model = cp_model.CpModel()
    cols = instance.cols
    squares = range(instance.rows * cols)
    start = instance.start[0] * cols + instance.start[1]
    steps = [step for step in product((-2, -1, 1, 2), repeat=2) if sum(step) % 2]
    moves = {
        (square, square + down * cols + right)
        for square, (down, right) in product(squares, steps)
        if square + down * cols in squares and 0 <= square % cols + right < cols
    }
    if not instance.closed:
        moves |= {(square, start) for square in squares if square != start or len(squares) == 1}
    if len({square for move in moves for square in move}) < len(squares):
        return Found(unsolvable=True)  # the circuit would not know of a square with no moves
    taken = {move: model.new_bool_var(str(move)) for move in sorted(moves)}
    model.add_circuit([(*move, literal) for move, literal in taken.items()])

    def tour(solver):
        following = dict(move for move, literal in taken.items() if solver.value(literal))
        path = [start]
        while len(path) < len(squares):
            path.append(following[path[-1]])
        return path

    return solve(model, limits, tour)


def solve(model, limits, read):
    """Run on one thread, within the limits. `read(solver)` gives the solution."""
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.random_seed = random.getrandbits(31)
    solver.parameters.max_time_in_seconds = limits.time or float("inf")
    solver.parameters.max_number_of_conflicts = limits.nodes or 2**62
    status = solver.solve(model)
    conflicts = solver.num_conflicts
    if status == cp_model.UNKNOWN:
        limit = "nodes" if limits.nodes and conflicts >= limits.nodes else "time"
        return Found(iterations=conflicts, limit=limit)
    if status == cp_model.INFEASIBLE:
        return Found(iterations=conflicts, unsolvable=True)
    return Found(read(solver), iterations=conflicts)
