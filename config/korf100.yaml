# yaml-language-server: $schema=config.schema.json
# Published comparisons on Korf's 100 15-puzzles; see docs/published.md.
# Put the boards in data/korf100.csv, then: snakemake --cores 2 --configfile config/korf100.yaml
# A job may need 8 GB, so give no more cores than the memory allows.
title: Korf's 100
results: results/korf100
plugins: examples/heap_astar.py
limits: {time: 300, memory: 8GB}
shard_size: 25

instance_sets:
  unit: {problem: tiles, file: data/korf100.csv, goal: blank_first}
  heavy: {problem: tiles, file: data/korf100.csv, goal: blank_first, cost: heavy}

experiments:
  priorities:
    description: Which priority spends a weight best, without reopening?
    instances: unit
    solvers: {algorithm: astar, priority: [linear, xdp, xup, pwxd], weight: [2, 3, 5], reopen: false}
    figures:
      - {name: work, kind: line, x: weight, y: expanded, hue: priority, statistic: mean}
      - {name: length, kind: line, x: weight, y: path_length, hue: priority, statistic: mean}
    tables: [{name: main, metrics: [expanded, path_length], statistic: mean}]
  ties:
    description: How much of that is owed to the order of nodes with equal f and g?
    instances: unit
    solvers: {algorithm: heap_astar, priority: [linear, xdp, xup, pwxd], weight: [2, 3, 5]}
    figures: {name: work, kind: line, x: weight, y: expanded, hue: priority, statistic: mean}
    tables: {name: main, metrics: [expanded, path_length], statistic: mean}
  heavy-optima:
    description: What is the cheapest path when moving a tile costs its number?
    instances: heavy
    solvers: {algorithm: astar, heuristic: pdb}
  heavy-weights:
    description: What does a weight trade on heavy tiles?
    instances: heavy
    solvers: {algorithm: astar, weight: [1.5, 2, 5, 10], reopen: false}
    tables:
      - {name: main, metrics: [expanded, path_cost], statistic: mean}
      - {name: quality, kind: quality}
  bidirectional:
    description: Does searching from both ends save expansions?
    instances: unit
    solvers: {algorithm: [astar, nbs, bae]}
    rank_by: expanded
