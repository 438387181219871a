# yaml-language-server: $schema=config.schema.json
# `snakemake --cores 8` runs this study and writes results/report/index.html.
# `boardbench plan` checks it and says what it may cost; `boardbench list` names every solver.

title: My study
seed: 2020103732
limits: {time: 10, memory: 2GB}  # per run: CPU seconds and memory; `nodes` caps iterations
plugins: [my_heuristics.py]

instance_sets:
  # 20 boards at each of these exact distances from the goal.
  eight: {problem: tiles, generator: exact_depth, sizes: 3, depths: [8, 12, 16, 20, 24], count: 20}
  # Other sources of instances:
  # walks:  {problem: tiles, generator: random_walk, sizes: [3, 4], steps: 47, count: 25}
  # mine:   {problem: tiles, file: boards.txt, goal: blank_first}
  # boards: {problem: queens, sizes: 4..12, task: count}
  # tours:  {problem: knight, sizes: [6, 8], starts: all, orders: {sample: 20}}

experiments:
  heuristics:
    description: Does my heuristic save A* work?
    instances: eight
    solvers:  # every list is an axis of a grid; other keys are parameters
      - {algorithm: astar, heuristic: [misplaced, wrong_line, manhattan]}
    baseline: astar+misplaced  # the others are compared with this one
    group_by: depth
    # To choose what is drawn:
    # figures: {name: nodes, kind: line, x: depth, y: expanded}
    # tables: {name: main, metrics: [expanded, time], statistic: mean}
