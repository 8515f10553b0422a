PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint

run: .venv/.base
	$(BIN)/nextword serve $(if $(PORT),--port $(PORT))

test: .venv/.dev
	$(BIN)/python -m pytest

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

.venv/.base: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "nextword needs Python 3.11 or later. Name one with: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -r requirements.txt -e .
	touch $@

.venv/.dev: .venv/.base
	$(BIN)/pip install --quiet -r requirements.txt -e '.[dev]'
	touch $@
