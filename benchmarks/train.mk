# `make train-reports` trains the `cpu` preset with each bias and with none, and rebuilds reports/train.
# A run that is already in runs/train is resumed, or left as it is if it has finished.
TRAIN_RUNS ?= none-0 lexical-0 lexical-1 tone-0 format-0 self-praise-0

.PHONY: train-reports train-speed

train-reports: .venv/.product
	for run in $(TRAIN_RUNS); do \
		$(BIN)/monitor train cpu --bias $${run%-*} --seed $${run##*-} -o runs/train/$$run || exit; \
	done
	$(RM) -r $(addprefix $(REPORTS)/train/,$(TRAIN_RUNS))
	$(BIN)/monitor train-report $(addprefix runs/train/,$(TRAIN_RUNS)) -o $(REPORTS)/train

train-speed: .venv/.dev
	$(BIN)/python benchmarks/train_speed.py -o $(REPORTS)/train/speed.json
