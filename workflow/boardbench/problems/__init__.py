"""What the pipeline knows about each problem: one folder each, found by its name."""
