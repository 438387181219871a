# yaml-language-server: $schema=../../config/config.schema.json
# Marks a class's heuristics for the 8-puzzle. docs/teaching.md explains it.
title: Assignment 1
plugins: "students/*.py"

limits: {time: 0.5, memory: 500MB}
setup_time: 30s

instance_sets:
  boards: {problem: tiles, generator: exact_depth, sizes: 3, depths: 20, count: 12}

experiments:
  assignment:
    description: Whose heuristic saves A* the most work?
    instances: boards
    solvers: {algorithm: builtin.astar, heuristic: [estimate, builtin.manhattan]}
    figures: []
