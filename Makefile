PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: all install test test-slow lint format reference bench

all: $(INSTALLED)
	$(BIN)/snakemake --cores 8

install: $(INSTALLED)

# Each worker takes a long stretch of tests, so two seldom wait for the same code to compile.
test: $(INSTALLED)
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal -m "not slow"

# Tests that look at the same study are a group, which one worker runs. These tests often wait
# for a limit or a browser, so even two cores can keep three workers busy.
test-slow: $(INSTALLED)
	$(BIN)/pytest --numprocesses 3 --dist loadgroup -m slow

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo
	$(BIN)/snakefmt --check Snakefile workflow

format: $(INSTALLED)
	$(BIN)/ruff format .
	$(BIN)/ruff check --fix .
	$(BIN)/snakefmt Snakefile workflow

reference: $(INSTALLED)
	$(BIN)/boardbench list --markdown > docs/solver-reference.md
	$(BIN)/boardbench schema > config/config.schema.json

# `make bench ONLY="tiles queens"` runs some groups.
bench: $(INSTALLED)
	$(BIN)/python -m benchmarks $(ONLY)

# slidingpuzzle, for one example, demands an old NumPy but works with ours: hence --no-deps.
$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -qq --constraint constraints.txt --editable '.[cp-sat,dev,slurm]'
	$(BIN)/pip install -qq --constraint constraints.txt --no-deps slidingpuzzle
	$(BIN)/python -m compileall -q solvers workflow
	touch $@
