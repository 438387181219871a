# yaml-language-server: $schema=../config/config.schema.json
# pip install ortools, then: snakemake --cores 2 --configfile examples/cp_sat.yaml
title: A general solver against the special ones
results: results/cp-sat
plugins: examples/cp_sat.py
limits: {time: 5}
figures: {labels: {cp_sat: CP-SAT, cp_sat_circuit: CP-SAT on a circuit}}

instance_sets:
  queens: {problem: queens, sizes: [8, 16, 24, 32]}
  closed tours: {problem: knight, sizes: [6, 8, 12, 16], closed: true}

experiments:
  queens:
    instances: queens
    solvers: {algorithm: [cp_sat, forward_checking, dancing_links]}
    figures: {name: time, kind: line, x: size, y: time}
    tables: {name: main, metrics: [success, time]}
  tours:
    instances: closed tours
    solvers: {algorithm: [cp_sat_circuit, rotation]}
    figures: {name: time, kind: line, x: size, y: time}
    tables: {name: main, metrics: [success, time]}
