"""Importing this does the work that every command and job would otherwise start with."""

import gc
import importlib
import os

for library in ("OMP_NUM", "OPENBLAS_NUM", "MKL_NUM", "VECLIB_MAXIMUM"):  # as the launcher does
    os.environ[f"{library}_THREADS"] = "1"

for module in (
    "snakemake.cli",
    "smart_open",
    "typer",
    "boardbench.study",
    "boardbench.steps",
    "boardbench.running.job",
    "boardbench.running.auditing",
    "boardbench.running.aggregation",
    "boardbench.running.timing.job",
    "boardbench.report.writing",
):
    importlib.import_module(module)
importlib.import_module("snakemake.cli").get_argument_parser()
importlib.import_module("boardbench.provenance").pipeline_digest()
importlib.import_module("boardsearch.jit.compiling").start_compiler()
gc.freeze()
