"""The built-in domains. Each is declared with `search.problem`, as a user would declare it."""
