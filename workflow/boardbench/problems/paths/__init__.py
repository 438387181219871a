"""The pipeline's side of every problem that a plug-in declares with `search.problem`."""
