# yaml-language-server: $schema=config.schema.json
# The default study. README.md beside this file describes every key.
title: Search on the classic problems
seed: 2020103732
# Searches end at node limits, far short of this, so the counts are the same on any machine.
limits: {time: 20, memory: 2GB}
shard_size: 1000

instance_sets:
  walks:
    problem: tiles
    generator: random_walk
    sizes: [3, 3x4, 4, 4x5, 5]
    steps_per_cell: 2
    undo: false
    count: 50
  examples:
    problem: tiles
    boards:
      - 5 3 6 1 8 4 7 2 0
      - 0 6 2 3 1 7 12 11 5 9 10 4 13 14 8 15
      - 1 2 3 5 9 6 7 8 4 10 11 12 13 19 14 0 17 21 18 15 16 22 23 24 20
  eight: {problem: tiles, generator: exact_depth, sizes: 3, depths: [8, 12, 16, 20, 24, 28], count: 100}
  fifteen: {problem: tiles, generator: uniform, sizes: 4, count: 30}
  many fifteen: {problem: tiles, generator: uniform, sizes: 4, count: 200}
  stacks: {problem: pancake, sizes: 24, count: 30}
  towers: {problem: hanoi, sizes: 8, count: 30}
  rings: {problem: topspin, sizes: 12, count: 30}
  maps: {problem: grid, generator: random_obstacles, sizes: 96, count: 30}
  empty boards: {problem: queens, sizes: [12, 16, 20, 24, 28, 32]}
  small boards: {problem: queens, sizes: [8, 12, 16]}
  move orders: {problem: knight, sizes: [5, 6, 7, 8, 10], orders: {sample: 30}}
  large boards: {problem: knight, sizes: [100, 150, 200, 250], orders: {sample: 100}}

experiments:
  tile heuristics:
    description: Which heuristic saves A* the most work as boards grow?
    instances: walks
    # Misplaced tiles is in "textbook": past 4x4 it would need more than the limit on most boards.
    solvers: {algorithm: astar, heuristic: [manhattan, linear_conflict, walking_distance, pdb]}
    limits: {nodes: 5e6}
    figures:
      - {name: expanded-by-size, kind: line, x: size, y: expanded}
      - {name: time-by-size, kind: line, x: size, y: time}
      - {name: duel, kind: scatter, metric: expanded, x: manhattan, y: pdb}
    tables:
      - {name: main, metrics: [success, expanded, time]}
      - {name: baseline-expanded, kind: baseline, metric: expanded}
      - {name: baseline-time, kind: baseline, metric: time}
  classic examples:
    description: How much does a better heuristic save on three classic examples?
    instances: examples
    solvers:
      - {algorithm: classic_astar}
      - {algorithm: astar, heuristic: manhattan}
    rank_by: iterations
    figures:
      - {name: iterations-by-size, kind: line, x: size, y: iterations}
      - {name: path, kind: path}
    tables: {name: main, metrics: [iterations, path_length, time]}
  textbook:
    description: What do heuristics save on the 8-puzzle as its solutions get deeper?
    instances: eight
    solvers:
      - {algorithm: bfs}
      - {algorithm: astar, heuristic: [misplaced, manhattan]}
    group_by: depth
    rank_by: generated
    figures:
      - {name: generated-by-depth-3x3, kind: line, x: depth, y: generated, statistic: mean}
      - {name: h-against-distance, kind: h-against-distance}
    tables:
      - {name: branching, kind: branching}
      - {name: baseline-generated, kind: baseline, metric: generated}
  weights:
    description: What does weighting the heuristic trade on the 15-puzzle?
    instances: fifteen
    solvers: {algorithm: astar, heuristic: pdb, weight: [1, 1.25, 1.5, 2, 3, 5]}
    rank_by: generated
    figures:
      - {name: quality-against-effort, kind: quality-against-effort}
      - {name: sweep, kind: line, x: weight, y: generated, statistic: geomean}
    tables: {name: main, metrics: [path_length, generated, time], statistic: geomean}
  algorithms:
    description: Which optimal algorithm is the fastest on the 15-puzzle?
    # Which of the two IDA*s is ahead varies so much from board to board that 30 would not decide.
    instances: many fifteen
    solvers: {algorithm: [astar, idastar, idastar_batched], heuristic: pdb}
    figures: {name: cactus, kind: cactus, metric: time}
    tables:
      - {name: main, metrics: [time, expanded, memory], statistic: mean}
      - {name: baseline-time, kind: baseline, metric: time}
      - {name: machine, kind: machine}
  domains:
    description: Does searching from both ends save nodes on the other classic domains?
    instances: [stacks, towers, rings, maps]
    solvers: {algorithm: [astar, bae], partition: 5+3}
    rank_by: expanded
    figures: {name: duel, kind: scatter, metric: expanded}
    tables: {name: main, metrics: expanded, rows: algorithm, columns: problem}
  queens:
    description: Plain backtracking meets a wall on N-queens. Does looking ahead get past it?
    instances: empty boards
    solvers:
      - {algorithm: backtracking}
      - {algorithm: forward_checking, heuristic: mrv_centre}
    limits: {nodes: 5e6}
    rank_by: iterations
    figures:
      - {name: iterations-by-size, kind: line, x: size, y: iterations}
      - {name: board, kind: board}
    tables: {name: main, metrics: [success, iterations, backtracks, time]}
  local search:
    description: How often does each local search place the queens, and at what cost?
    instances: small boards
    solvers:
      - {algorithm: hill_climbing, sideways: [0, 100]}
      - {algorithm: hill_climbing, restarts: 20}
      - {algorithm: annealing}
      - {algorithm: genetic, generations: 100}
    repetitions: 500
    rank_by: generated
    figures:
      - {name: success-by-size, kind: line, x: size, y: success}
      - {name: generated-by-size, kind: line, x: size, y: generated}
    tables: {name: main, kind: steps}
  knight:
    description: Plain backtracking meets a wall on the knight's tour. Does a heuristic get past it?
    instances: move orders
    solvers: {algorithm: backtracking, heuristic: [fixed, warnsdorff]}
    limits: {nodes: 2e7}
    figures:
      - {name: iterations-by-size, kind: line, x: size, y: iterations}
      - {name: tour, kind: tour}
    tables: {name: main, metrics: [success, iterations, backtracks, time]}
  knight tie-breaks:
    description: Which tie-break keeps Warnsdorff's rule from getting stuck on large boards?
    instances: large boards
    solvers: {algorithm: greedy, heuristic: [warnsdorff, pohl, roth, random]}
    rank_by: success
    figures: {name: success-by-size, kind: line, x: size, y: success}
    tables: {name: main, kind: success}
