# yaml-language-server: $schema=config.schema.json
# A minute's tour of all three problems, which the tests run.
title: Smoke test
results: results/smoke
limits: {time: 5}

instance_sets:
  walks: {problem: tiles, generator: random_walk, sizes: [3, 4], steps: [10, 20], count: 6}
  boards: {problem: queens, sizes: [3, 6, 8]}
  tours: {problem: knight, sizes: 5, starts: ["0,0", "0,1", "2,2", "1,1"]}

experiments:
  tiles:
    instances: walks
    solvers:
      - {algorithm: classic_astar}
      - {algorithm: idastar, heuristic: [misplaced, manhattan]}
    timing: 2s
  queens:
    instances: boards
    solvers: {algorithm: backtracking}
  knight:
    instances: tours
    solvers: {algorithm: backtracking, heuristic: [fixed, warnsdorff]}
