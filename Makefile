PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test

demo: .venv/.product
	$(BIN)/monitor demo

# Idle threads that spin would take the second worker's core.
test: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	OMP_WAIT_POLICY=passive OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -q -n 2 --dist loadfile

include benchmarks/evaluation.mk
include benchmarks/head/head.mk
include benchmarks/train.mk

.venv/.made:
	$(PYTHON) -m venv .venv
	touch $@

.venv/.product: .venv/.made setup.cfg
	$(BIN)/pip install -q -e .
	touch $@

.venv/.dev: .venv/.made setup.cfg
	$(BIN)/pip install -q --no-compile -e '.[dev]'
	touch $@
