PYTHON ?= python3
EXTRAS ?= dev,cluster
BIN = .venv/bin
INSTALLED = .venv/installed-$(EXTRAS)

OLDEST = .venv/oldest/bin
TEST = pytest --numprocesses auto --maxprocesses 4 --dist loadfile

.PHONY: demo test lint oldest
demo: $(INSTALLED)
	$(BIN)/nebel demo --once

test: $(INSTALLED)
	$(BIN)/$(TEST)

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# The tests, against the oldest release of each dependency that pyproject.toml allows.
oldest:
	$(PYTHON) -m venv --clear .venv/oldest
	$(OLDEST)/pip install --quiet uv
	$(OLDEST)/uv pip install --quiet --python $(OLDEST)/python --resolution lowest-direct --editable '.[test,cluster]'
	$(OLDEST)/$(TEST)

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[$(EXTRAS)]'
	touch $@
