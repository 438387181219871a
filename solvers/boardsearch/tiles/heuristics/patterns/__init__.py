"""Additive pattern databases: how tiles are grouped, how tables are built and indexed."""
