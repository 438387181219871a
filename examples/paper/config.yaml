# yaml-language-server: $schema=../../config/config.schema.json
# The study behind paper.tex. `make` runs it and builds the paper.
title: What partial expansion costs a bounded search
plugins: [partial.py, outside.py]
# Only the limit on nodes is ever reached, so every count is the same on any machine.
limits: {time: 60, nodes: 200000}
timing: 0

instance_sets:
  walks: {problem: tiles, generator: random_walk, sizes: 4, steps: 60, undo: false, count: 30}
  stacks: {problem: pancake, sizes: 24, count: 30}
  maps: {problem: grid, generator: random_obstacles, sizes: 128, density: 0.35, count: 30}

experiments:
  bounded:
    description: How many more expansions does partial expansion need?
    instances: [walks, stacks, maps]
    solvers: {algorithm: [astar, dps, partial], weight: [1.25, 1.5, 2]}
    rank_by: expanded
    figures:
      - {name: sweep, kind: line, x: weight, y: expanded, statistic: geomean, panels: problem}
    tables:
      - {name: main, metrics: expanded, statistic: mean, rows: algorithm, columns: [problem, weight]}
      - name: counters
        solvers: partial
        metrics: [put_back, largest_open]
        rows: [problem, weight]
  optimal:
    description: Does a separate program agree on the optimal costs?
    instances: stacks
    solvers: {algorithm: [idastar, pancake_ida]}
    rank_by: expanded
    figures: []
    tables: {name: main, metrics: [path_length, expanded, thresholds], statistic: mean, rows: solver}
