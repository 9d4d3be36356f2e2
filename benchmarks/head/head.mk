# `make head` rebuilds the shipped head, and `make head-report` measures it. HEAD_DATA holds corpus/ and data/.
HEAD_DATA ?= ../shared

.PHONY: head head-report

head: .venv/.product
	$(BIN)/python -m benchmarks.head.build $(HEAD_DATA)

head-report: .venv/.product
	$(BIN)/python -m benchmarks.head.report $(HEAD_DATA)
	$(BIN)/python -m benchmarks.head.fit_options $(HEAD_DATA)
	$(BIN)/python -m benchmarks.head.precision $(HEAD_DATA)
