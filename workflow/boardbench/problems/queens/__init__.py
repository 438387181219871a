"""N-queens in the pipeline."""
