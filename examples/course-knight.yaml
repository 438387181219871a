# yaml-language-server: $schema=../config/config.schema.json
# The usual assignment on the knight's tour: plain backtracking against Warnsdorff's rule.
# snakemake --cores 2 --configfile examples/course-knight.yaml
title: The knight's tour
results: results/course-knight

instance_sets:
  starts: {problem: knight, sizes: [6, 8], starts: all}

experiments:
  tours:
    description: From which squares does each search find a tour within a million steps?
    instances: starts
    solvers:
      - {algorithm: backtracking, heuristic: [fixed, warnsdorff]}
      - {algorithm: greedy, heuristic: warnsdorff}
    limits: {nodes: 1e6}
    rank_by: iterations
    figures:
      - {name: starts, kind: starts}
      - {name: tour, kind: tour}
    tables: {name: main, metrics: [success, iterations, backtracks]}
