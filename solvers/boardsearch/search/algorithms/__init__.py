"""One module for each algorithm that can search any domain."""
