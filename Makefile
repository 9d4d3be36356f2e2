PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test

demo: .venv/.product
	$(BIN)/monitor demo

test: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest -q

include benchmarks/evaluation.mk
include benchmarks/head/head.mk
include benchmarks/train.mk

.venv/.made: .python-version
	$(PYTHON) -m venv --clear .venv
	touch $@

.venv/.product: .venv/.made setup.cfg
	$(BIN)/pip install -q -e .
	touch $@

.venv/.dev: .venv/.made setup.cfg
	$(BIN)/pip install -q --no-compile -e '.[dev]'
	touch $@
