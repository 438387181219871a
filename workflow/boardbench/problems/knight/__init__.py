"""The knight's tour in the pipeline."""
