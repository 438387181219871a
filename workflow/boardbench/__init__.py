"""The pipeline: config → plan → instances → runs → tables → figures → report."""
