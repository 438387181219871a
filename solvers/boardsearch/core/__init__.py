"""What a problem, an algorithm, a heuristic, a solver and a result are, and their registry."""
