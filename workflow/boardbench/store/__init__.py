"""The result files: their format, how they are put together, and how they are retired."""
