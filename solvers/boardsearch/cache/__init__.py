"""Source hashes, locks and stored tables."""
