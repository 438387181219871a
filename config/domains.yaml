# yaml-language-server: $schema=config.schema.json
# Bidirectional and bounded search on five domains: snakemake --cores 8 --configfile config/domains.yaml
title: Bidirectional and bounded search on five domains
results: results/domains
limits: {time: 60, memory: 2GB}

instance_sets:
  walks: {problem: tiles, generator: random_walk, sizes: 4, steps: 50, undo: false, count: 30}
  stacks: {problem: pancake, sizes: 12, count: 30}
  towers: {problem: hanoi, sizes: 10, count: 30}
  rings: {problem: topspin, sizes: 12, count: 30}
  maps: {problem: grid, generator: random_obstacles, sizes: 256, density: 0.35, count: 30}

experiments:
  bidirectional:
    description: Where does searching from both ends expand fewer nodes than A*?
    instances: [walks, stacks, towers, rings, maps]
    # GAP-2 on the pancakes, and two small tables for Hanoi, leave the searches some work.
    solvers: {algorithm: [astar, mm, nbs, bae], ignored: 2, partition: 7+3}
    rank_by: expanded
    figures:
      - {name: cactus, kind: cactus, metric: expanded, panels: problem}
      - {name: duel, kind: scatter, metric: expanded, x: astar, y: bae}
    tables:
      - {name: across, metrics: expanded, statistic: mean, rows: algorithm, columns: problem}
      - {name: main, metrics: [expanded, generated, time], statistic: mean}
  bounded:
    description: Which search needs the fewest nodes for a path within 1.5 times the optimum?
    instances: [walks, stacks, towers, rings, maps]
    solvers: {algorithm: [astar, optimistic, dps, ees], weight: 1.5, ignored: 2, partition: 7+3}
    rank_by: expanded
    figures: {name: quality-against-effort, kind: quality-against-effort, panels: problem}
    tables: {name: main, metrics: [expanded, path_cost], statistic: geomean}
  bounds:
    description: How does each search's work fall as the bound is loosened?
    instances: [walks, stacks, towers, rings, maps]
    solvers:
      - {algorithm: [astar, optimistic, dps, ees], weight: [1.25, 1.5, 2, 3], ignored: 2, partition: 7+3}
    rank_by: expanded
    figures: {name: sweep, kind: line, x: weight, y: expanded, statistic: geomean, panels: problem}
    tables: {name: main, metrics: expanded, statistic: geomean, rows: [problem, algorithm], columns: weight}
