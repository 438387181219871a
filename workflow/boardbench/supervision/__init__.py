"""Runs code that may loop, print or crash, without harm to the process that needs it."""
