"""A small learned heuristic in NumPy, for `batch_astar` or `beam`. It is not admissible.

It learns what each tile in each cell adds to the length of a random walk from the goal. A PyTorch
or ONNX model fits the same two functions: load it in `train`, and call it in `learned`.
"""

import numpy as np

from boardsearch import tiles


def one_hot(boards):
    """A feature for each tile in each cell."""
    return np.eye(boards.shape[1])[boards].reshape(len(boards), -1)


def train(home, cols, walks=2000):
    """Ridge regression on every step of some seeded walks that never go straight back."""
    cells = len(home)
    rng = np.random.default_rng(0)
    every = np.arange(walks)
    row, col = np.divmod(np.arange(cells), cols)
    adjacent = abs(row - row[:, None]) + abs(col - col[:, None]) == 1
    boards = np.tile(np.argsort(home), (walks, 1))
    goal = one_hot(boards[:1])
    blank = previous = np.full(walks, home[0])
    gram = np.eye(cells**2)
    moments = np.zeros(cells**2)
    for steps in range(1, 2 * cells):
        allowed = adjacent[blank] & (np.arange(cells) != previous[:, None])
        previous = blank
        blank = (allowed * (1 + rng.random(allowed.shape))).argmax(axis=1)
        boards[every, previous] = boards[every, blank]
        boards[every, blank] = 0
        features = one_hot(boards) - goal  # so that the goal rates 0
        gram += features.T @ features
        moments += steps * features.sum(axis=0)
    weights = np.linalg.solve(gram, moments).reshape(cells, cells)
    # Rounded, so that node counts do not depend on the last bits of a machine's linear algebra.
    return (weights - weights[np.arange(cells), np.argsort(home)][:, None]).round(3)


@tiles.heuristic(batch=True, setup=train)
def learned(boards, home, cols, weights):
    """A linear model of the distance, trained on random walks."""
    return weights[np.arange(boards.shape[1]), boards].sum(axis=1).clip(min=0)
