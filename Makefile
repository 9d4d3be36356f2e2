PYTHON ?= python3
BIN := .venv/bin
# A machine without an NVIDIA driver has no use for the CUDA build, which is several GB.
CPU_INDEX := https://download.pytorch.org/whl/cpu
TORCH := torch==2.13.0

.PHONY: demo test

demo: .venv/.product
	$(BIN)/monitor demo

test: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest -q

.venv/.torch:
	$(PYTHON) -m venv .venv
	command -v nvidia-smi >/dev/null || $(BIN)/pip install -q --retries 0 --timeout 10 --no-deps --index-url $(CPU_INDEX) $(TORCH) || true
	$(BIN)/pip install -q $(TORCH)
	touch $@

.venv/.product: .venv/.torch setup.cfg
	$(BIN)/pip install -q -e . $(TORCH)
	touch $@

.venv/.dev: .venv/.torch setup.cfg
	$(BIN)/pip install -q -e '.[dev]' $(TORCH)
	touch $@
