# yaml-language-server: $schema=config.schema.json
# The long study: snakemake --cores 8 --configfile config/full.yaml
# It builds 1.1 GB of tables, and needs 4 GB of memory for that.
title: The full study
results: results/full
limits: {time: 60, memory: 4GB}

instance_sets:
  fifteen: {problem: tiles, generator: uniform, sizes: 4, count: 100}
  twenty-four: {problem: tiles, generator: random_walk, sizes: 5, steps: [50, 70, 90], undo: false, count: 8}
  eight: {problem: tiles, generator: exact_depth, sizes: 3, depths: [8, 12, 16, 20], count: 25}
  walks: {problem: tiles, generator: random_walk, sizes: 4, steps: 50, undo: false, count: 30}
  heavy: {problem: tiles, generator: uniform, sizes: 4, count: 30, cost: heavy}
  roots: {problem: tiles, generator: random_walk, sizes: 4, steps: 30, undo: false, count: 20, cost: sqrt}
  large: {problem: tiles, generator: uniform, sizes: 5, count: 10}
  totals: {problem: queens, sizes: 12..17, task: count}
  exact: {problem: queens, sizes: 8..12, task: count}
  millions: {problem: queens, sizes: [1e3, 1e4, 1e5, 1e6, 3e6]}
  partial: {problem: queens, generator: completion, sizes: 50, placed: [10, 20, 30, 40], count: 25}
  all orders: {problem: knight, sizes: 8, starts: ["0,0", "0,2", "1,2", "3,3"], orders: all}
  tour counts: {problem: knight, sizes: [3x10, 3x12, 3x14, 3x16, 3x18, 3x20], closed: true, task: count}
  closed: {problem: knight, sizes: [6, 10, 30, 100, 1000], closed: true}

experiments:
  15-puzzle:
    instances: fifteen
    solvers:
      - {algorithm: idastar, heuristic: [linear_conflict, walking_distance]}
      - {algorithm: idastar, heuristic: pdb, partition: [5-5-5, 6-6-3, 7-8]}
      - {algorithm: idastar_batched, heuristic: manhattan}
      - {algorithm: idastar_batched, heuristic: pdb, partition: 7-8}
    limits: {time: 5}
  24-puzzle:
    instances: twenty-four
    solvers:
      - {algorithm: [idastar, idastar_batched], heuristic: pdb, partition: 6-6-6-6}
      - {algorithm: astar, heuristic: linear_conflict, weight: 2}
      - {algorithm: reduction}
    group_by: steps
    limits: {time: 10}
  first course:
    description: How do the searches of a first course grow with depth?
    instances: eight
    solvers:
      - {algorithm: [dfs, bfs, iddfs, ucs, rbfs]}
      - {algorithm: astar, heuristic: [gaschnig, manhattan]}
    group_by: depth
    rank_by: expanded
  both ends:
    description: Does searching from both ends save expansions?
    instances: walks
    solvers: {algorithm: [astar, mm, nbs, bae]}
    rank_by: expanded
  bounded:
    description: Which search spends a bound of 2 best on heavy tiles?
    instances: heavy
    solvers:
      - {algorithm: astar, priority: [linear, xdp, xup, pwxd], weight: 2, reopen: false}
      - {algorithm: [optimistic, dps, ees], weight: 2}
    rank_by: expanded
    limits: {time: 20}
  real costs:
    description: Which search in linear memory copes with real costs?
    instances: roots
    solvers: {algorithm: [idastar, rbfs, budgeted]}
    rank_by: expanded
    limits: {time: 2}
  anytime:
    description: How soon does each search have a good path on the 24-puzzle?
    instances: large
    solvers:
      - {algorithm: anytime_astar, heuristic: linear_conflict, weight: 3}
      - {algorithm: anytime_beam, heuristic: linear_conflict}
      - {algorithm: [wide_beam, reduction]}
    limits: {time: 2}
  queens counts:
    instances: totals
    solvers: {algorithm: [bitmask, fast_count]}
    limits: {time: 30}
  exact queens:
    description: How many placements does each kind of looking ahead save, and does it pay?
    instances: exact
    solvers: {algorithm: [backtracking, forward_checking, arc_consistency, dancing_links]}
    rank_by: iterations
  many queens:
    instances: millions
    solvers: {algorithm: min_conflicts}
    repetitions: 5
  completion:
    instances: partial
    solvers:
      - {algorithm: [bitmask, dancing_links, min_conflicts]}
      - {algorithm: forward_checking, heuristic: [in_order, mrv, mrv_centre]}
      - {algorithm: arc_consistency, heuristic: mrv_centre}
    group_by: placed
    limits: {time: 0.5}
  move orders:
    instances: all orders
    solvers: {algorithm: greedy, heuristic: [warnsdorff, pohl, roth]}
    limits: {time: 0.05}
  closed tours:
    instances: closed
    solvers:
      - {algorithm: backtracking, heuristic: warnsdorff, prune: [false, true]}
      - {algorithm: rotation}
    limits: {time: 5}
  counting tours:
    description: From which board on is it faster to count tours without listing them?
    instances: tour counts
    solvers: [{algorithm: backtracking, prune: true}, {algorithm: frontier_count}]
    limits: {time: 3}
