"""Statistics, as pure functions from DataFrame to DataFrame."""
