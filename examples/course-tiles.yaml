# yaml-language-server: $schema=../config/config.schema.json
# The usual first assignment: uninformed search against A* on the 8-puzzle.
# snakemake --cores 2 --configfile examples/course-tiles.yaml
title: Search on the 8-puzzle
results: results/course-tiles

instance_sets:
  eight: {problem: tiles, generator: exact_depth, sizes: 3, depths: [4, 8, 12, 16, 20], count: 15}

experiments:
  searches:
    description: How many nodes does each search expand, and how long is its path?
    instances: eight
    solvers:
      - {algorithm: [bfs, dfs, iddfs]}
      - {algorithm: greedy, heuristic: manhattan}
      - {algorithm: astar, heuristic: [misplaced, manhattan]}
    group_by: depth
    rank_by: expanded
    figures:
      - {name: expanded, kind: line, x: depth, y: expanded}
      - {name: length, kind: line, x: depth, y: path_length}
    tables:
      - {name: main, metrics: [expanded, path_length, time], statistic: mean}
      - {name: branching, kind: branching}
