"""Checks the answers on the built-in domains. It shares no code with their rules.

Each module has `path_cost`, which refuses a wrong path, and `is_solvable`.
"""
