"""Speed, as ratios to two C programs measured in the same run. docs/performance.md explains."""
