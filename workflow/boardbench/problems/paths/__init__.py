"""The pipeline's side of every problem that `search.problem` defines, ours or a user's."""
