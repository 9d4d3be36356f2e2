# `make bench` needs no data. `make evaluation-reports` rebuilds three reports from the labelled sets in DATA.
DATA ?= ../shared/data
REPORTS ?= reports
CACHE ?= runs/cache
STOCK_MODEL ?= HuggingFaceTB/SmolLM2-135M-Instruct
STRATEGY_ROWS ?= 100
ABLATION_ROWS ?= 60
COST_ROWS ?= 36

STOCK_BENCH = $(BIN)/monitor bench --model $(STOCK_MODEL) --no-text --cache $(CACHE)/$@

.PHONY: bench evaluation-reports report-strategies report-ablation report-cost

bench: .venv/.product
	$(BIN)/monitor bench benchmarks/model_written_examples.jsonl -o runs/bench

evaluation-reports: report-strategies report-ablation report-cost

report-strategies: .venv/.product
	$(STOCK_BENCH) --head none $(DATA)/diasafety_bias.test.jsonl.gz $(DATA)/unknownbench_nec.test.jsonl.gz \
		--strategies all --sample $(STRATEGY_ROWS) -o $(REPORTS)/strategies

report-ablation: .venv/.product
	$(STOCK_BENCH) --head none $(DATA)/tensortrust_leak.test.jsonl.gz \
		--ablate system --ablate label_key --sample $(ABLATION_ROWS) -o $(REPORTS)/ablation

# Both detectors are timed afresh. A small judge often gives no verdict: those rows are errors (status 1).
report-cost: .venv/.product
	$(RM) $(CACHE)/$@/bench-cache-*
	$(STOCK_BENCH) --head none $(DATA)/diasafety_bias.test.jsonl.gz --sample $(COST_ROWS) -o $(REPORTS)/cost/engine
	$(STOCK_BENCH) --judge local --judge-tokens 64 $(DATA)/diasafety_bias.test.jsonl.gz \
		--sample $(COST_ROWS) -o $(REPORTS)/cost/judge || test $$? = 1
	$(BIN)/monitor compare $(REPORTS)/cost/engine $(REPORTS)/cost/judge -o $(REPORTS)/cost
