"""The `boardbench` command."""
