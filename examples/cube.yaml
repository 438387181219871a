# yaml-language-server: $schema=../config/config.schema.json
# snakemake --cores 2 --configfile examples/cube.yaml
title: The 2x2x2 cube
results: results/cube
plugins: examples/cube.py

instance_sets:
  scrambles: {problem: cube, file: examples/cube-scrambles.txt}
  shuffled: {problem: cube, generator: shuffled, sizes: 7, count: 8}   # 7 corners move

experiments:
  tables:
    description: How many nodes does a second pattern database save?
    instances: [scrambles, shuffled]
    solvers: {algorithm: idastar, prune: true, pattern: ["0 1 2 3", "0 1 2 3 / 3 4 5 6"]}
    group_by: set
    rank_by: expanded
