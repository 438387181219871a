"""Looping: it never moves on to the next cell."""

from boardsearch import tiles


@tiles.heuristic(admissible=True)
def estimate(board, home, cols):
    misplaced = 0
    cell = 0
    while cell < len(board):
        if board[cell] and home[board[cell]] != cell:
            misplaced += 1
    return misplaced
