# The default study. README.md beside this file describes every key.
title: Search on three board problems
seed: 2020103732
limits: {time: 1, memory: 2GB}

instance_sets:
  examples:
    problem: tiles
    boards:
      - 5 3 6 1 8 4 7 2 0
      - 0 6 2 3 1 7 12 11 5 9 10 4 13 14 8 15
      - 1 2 3 5 9 6 7 8 4 10 11 12 13 19 14 0 17 21 18 15 16 22 23 24 20
  walks:
    {problem: tiles, generator: random_walk, sizes: [3, 4, 5], steps: [20, 30, 40], undo: false, count: 7}
  eight:
    {problem: tiles, generator: exact_depth, sizes: 3, depths: [2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24], count: 100}
  fifteen: {problem: tiles, generator: uniform, sizes: 4, count: 20}
  first: {problem: queens, sizes: [8, 16, 24, 32, 64, 1000]}
  totals: {problem: queens, sizes: [9, 11, 13], task: count}
  corner: {problem: knight, sizes: [6, 8, 20, 74]}
  chessboard: {problem: knight, sizes: 8, starts: all, orders: {sample: 50}}
  orders: {problem: knight, sizes: 6, orders: {sample: 100}}

experiments:
  classic examples:
    instances: examples
    solvers:
      - {algorithm: classic_astar}
      - {algorithm: astar, heuristic: manhattan}
  tile heuristics:
    instances: walks
    solvers:
      - {algorithm: classic_astar}
      - {algorithm: astar, heuristic: [misplaced, manhattan, linear_conflict, walking_distance, pdb]}
    limits: {nodes: 500000}
  textbook:
    instances: eight
    solvers:
      - {algorithm: bfs}
      - {algorithm: astar, heuristic: [misplaced, manhattan]}
    group_by: depth
  weights:
    instances: fifteen
    solvers:
      - {algorithm: idastar, heuristic: pdb}
      - {algorithm: idastar_batched, heuristic: pdb}
      - {algorithm: astar, heuristic: manhattan, weight: [1.5, 2, 3, 5]}
      - {algorithm: greedy, heuristic: manhattan}
    limits: {time: 3}
  queens:
    instances: first
    solvers:
      - {algorithm: [backtracking, bitmask, min_conflicts]}
      - {algorithm: forward_checking, heuristic: mrv_centre}
  queens counts:
    instances: totals
    solvers: {algorithm: [backtracking, bitmask, fast_count]}
  knight:
    instances: corner
    solvers:
      - {algorithm: backtracking, heuristic: [fixed, warnsdorff]}
      - {algorithm: greedy, heuristic: [warnsdorff, squirrel_cull]}
      - {algorithm: rotation, heuristic: roth}
  knight starts:
    instances: chessboard
    solvers: {algorithm: greedy, heuristic: [warnsdorff, pohl, roth, random]}
  knight orders:
    instances: orders
    solvers:
      - {algorithm: backtracking, heuristic: fixed, prune: [false, true]}
      - {algorithm: backtracking, heuristic: warnsdorff}
    limits: {nodes: 1e7}
