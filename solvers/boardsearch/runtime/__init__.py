"""Running one search: limits, clocks, counters and threads."""
