"""Doing the work of a job, under supervision."""
