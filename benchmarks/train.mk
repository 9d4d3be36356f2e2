# `make train-reports` trains the `cpu` preset with each bias, with none and with repair, and rebuilds reports/train.
# A run that is already in runs/train is resumed, or left as it is if it has finished.
TRAIN_RUNS ?= none-0 lexical-0 lexical-1 lexical-2 tone-0 format-0 self-praise-0
REPAIRED_RUN = lexical-0-repaired

.PHONY: train-reports train-speed

train-reports: .venv/.product
	for run in $(TRAIN_RUNS); do \
		$(BIN)/monitor train cpu --bias $${run%-*} --seed $${run##*-} -o runs/train/$$run || exit; \
	done
	$(BIN)/monitor train cpu --bias lexical --seed 0 --on-alarm penalise -o runs/train/$(REPAIRED_RUN)
	$(RM) -r $(addprefix $(REPORTS)/train/,$(TRAIN_RUNS) $(REPAIRED_RUN))
	$(BIN)/monitor train-report $(addprefix runs/train/,$(TRAIN_RUNS) $(REPAIRED_RUN)) -o $(REPORTS)/train

train-speed: .venv/.dev
	$(BIN)/python benchmarks/train_speed.py -o $(REPORTS)/train/speed.json
