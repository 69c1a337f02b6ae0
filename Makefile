PYTHON ?= python3
EXTRAS ?= dev,cluster
BIN = .venv/bin
INSTALLED = .venv/installed-$(EXTRAS)

.PHONY: demo test lint
demo: $(INSTALLED)
	$(BIN)/nebel demo --once

test: $(INSTALLED)
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[$(EXTRAS)]'
	touch $@
