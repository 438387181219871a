# yaml-language-server: $schema=../config/config.schema.json
# The usual assignments on N-queens: local search, and backtracking with ever more look-ahead.
# snakemake --cores 2 --configfile examples/course-queens.yaml
title: N-queens
results: results/course-queens

instance_sets:
  eight: {problem: queens, sizes: 8}
  growing: {problem: queens, sizes: [8, 12, 16, 20, 24]}

experiments:
  local search:
    description: How often does each local search place 8 queens, and at what cost?
    instances: eight
    solvers:
      - {algorithm: hill_climbing, sideways: [0, 100]}
      - {algorithm: hill_climbing, first_choice: true}
      - {algorithm: hill_climbing, restarts: 100}
      - {algorithm: annealing, cooling: [0.9, 0.999]}
      - {algorithm: genetic, generations: 100}
    repetitions: 1000
    rank_by: generated
    figures: []
    tables: {name: main, kind: steps}
  look-ahead:
    description: How many placements does looking ahead save on the way to a first solution?
    instances: growing
    solvers:
      - {algorithm: backtracking}
      - {algorithm: [forward_checking, arc_consistency], heuristic: [in_order, mrv]}
    rank_by: iterations
    figures:
      - {name: placements, kind: line, x: size, y: iterations}
      - {name: board, kind: board}
    tables: {name: main, metrics: [iterations, backtracks, time]}
