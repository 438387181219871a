"""Hashes of values and code, and the cache of all that can be made again."""
