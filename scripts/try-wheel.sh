#!/usr/bin/env bash
# Installs boardbench in a clean environment outside the checkout, and runs a new study there.
# It installs a wheel built from the checkout, or else its argument, such as git+file:///path.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

"${PYTHON:-python3}" -m venv venv
export PATH="$work/venv/bin:$PATH" BOARDBENCH_CACHE="$work/cache"
if [[ $# == 0 ]]; then
    pip wheel --quiet --no-deps --wheel-dir dist "$root"
    set -- dist/*.whl
fi
pip install --quiet --constraint "$root/constraints.txt" "$1"

boardbench init study
cd study
boardbench schema | cmp - config.schema.json
snakemake --cores 8 --quiet all
test -s results/report/index.html
python -c '
import pandas
runs = pandas.read_parquet("results/runs.parquet")
assert runs.verified.all() and runs.compiled.all() and runs.solver.nunique() == 3
print(f"The installed package verified {len(runs)} runs.")'
