"""Sliding tiles in the pipeline."""
