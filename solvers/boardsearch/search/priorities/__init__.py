"""One module for each formula by which A* can order its open list."""
