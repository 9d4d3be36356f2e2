PYTHON ?= python3
BIN := .venv/bin
TORCH := torch==2.13.0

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

.venv/.torch:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q $(TORCH)
	touch $@

.venv/.product: .venv/.torch setup.cfg
	$(BIN)/pip install -q -e . $(TORCH)
	touch $@

.venv/.dev: .venv/.torch setup.cfg
	$(BIN)/pip install -q -e '.[dev]' $(TORCH)
	touch $@
