"""The stored runs and the result files: their format, their places, their backups and removal."""
