"""Open lists: priority queues of nodes, with removal and re-keying."""
