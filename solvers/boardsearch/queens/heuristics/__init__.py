"""One module for each heuristic."""
