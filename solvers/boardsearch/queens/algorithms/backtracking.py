"""Plain backtracking, as in a first course."""

from boardsearch.core.registry import algorithm
from boardsearch.core.result import GENERATED, Answer
from boardsearch.jit.compiling import inlined, kernel
from boardsearch.queens.instance import TASKS, Queens, up_to
from boardsearch.queens.systematic import COUNTERS, Placement, search
from boardsearch.runtime.run import Run


@algorithm(
    title="Backtracking", tasks=TASKS, counters=(*COUNTERS, GENERATED), unsupported=up_to(1000)
)
def backtracking(queens: Queens, _: None, run: Run) -> Answer:
    """One queen a column: test each square against the earlier queens, and undo at dead ends."""
    return search(queens, run, _backtrack, Placement(queens))


@kernel
def _backtrack(board: Placement) -> bool:
    if board.is_full():
        return board.accept_solution()
    column = board.next_column()
    for row in range(board.n):
        board.generated += 1
        if _is_safe(board, row, column):
            board.place(row, column)
            if _backtrack(board):
                return True
            board.remove()
    return False


@inlined
def _is_safe(board: Placement, row: int, column: int) -> bool:
    for earlier in board.columns[: board.placed]:
        if board.row[earlier] == row or abs(board.row[earlier] - row) == abs(earlier - column):
            return False
    return True
