"""Empty: the function has no decorator."""


def estimate(board, home, cols):
    return 0
