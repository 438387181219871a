"""Times an experiment's solvers again, in turns, so that the machine's drift hits them alike."""
