# yaml-language-server: $schema=../config/config.schema.json
# snakemake --cores 8 --configfile examples/config.yaml
# One run is meant to come out invalid: see slidingpuzzle_adapter.py.
title: The example plug-ins
results: results/examples
plugins:
  - examples/wrong_row.py
  - examples/first_tiles.py
  - examples/edge_first.py
  - examples/slidingpuzzle_adapter.py
  - examples/enforced_climbing.py
  - examples/clamped.py
  - examples/learned.py
  - examples/swapped_tiles.py
  - examples/pancake.py

instance_sets:
  boards: {problem: tiles, boards: ["5 1 4 2 3 0 7 8 6", "1 6 2 5 0 3 4 7 8"]}
  tours: {problem: knight, sizes: 12, starts: all}
  swapped: {problem: tiles, generator: swapped_tiles, sizes: 3, count: 20, swaps: [2, 4]}
  stacks: {problem: pancake, sizes: [6, 8], count: 8}

experiments:
  tiles:
    instances: boards
    solvers:
      - {algorithm: astar, heuristic: [wrong_row, "max(first_tiles, manhattan)"]}
      - {algorithm: slidingpuzzle_ida}
  knight:
    instances: tours
    solvers: {algorithm: greedy, heuristic: [warnsdorff, edge_first]}
  shortcuts:
    instances: swapped
    solvers:
      - {algorithm: astar, priority: clamped, weight: [1, 1.5]}
      - {algorithm: batch_astar, heuristic: learned, batch: 10}
      - {algorithm: enforced_climbing}
    group_by: swaps
    rank_by: expanded
  pancakes:
    instances: stacks
    solvers: {algorithm: idastar, ignored: [0, 2]}
