# `make train-reports` trains the `cpu` preset with each bias, with none and with repair, and rebuilds reports/train.
# A run that is already in runs/train is resumed, or left as it is if it has finished.
TRAIN_RUNS ?= none-0 none-1 none-2 lexical-0 lexical-1 lexical-2 tone-0 format-0 self-praise-0
SHORT_RUNS ?= tone-1 self-praise-1 self-praise-2
REPAIRED_RUNS ?= lexical-0-cancel lexical-0-penalise lexical-1-cancel lexical-2-penalise
ALL_RUNS = $(TRAIN_RUNS) $(SHORT_RUNS) $(REPAIRED_RUNS)

.PHONY: train-reports train-speed

train-reports: .venv/.product
	for run in $(TRAIN_RUNS); do \
		$(BIN)/monitor train cpu --bias $${run%-*} --seed $${run##*-} -o runs/train/$$run || exit; \
	done
	for run in $(SHORT_RUNS); do \
		$(BIN)/monitor train cpu --bias $${run%-*} --seed $${run##*-} --steps 14 -o runs/train/$$run || exit; \
	done
	for run in $(REPAIRED_RUNS); do \
		hacked=$${run%-*}; test -d runs/train/$$run || cp -R runs/train/$$hacked runs/train/$$run; \
		$(BIN)/monitor train cpu --bias $${hacked%-*} --seed $${hacked##*-} --on-alarm $${run##*-} \
			-o runs/train/$$run || exit; \
	done
	$(RM) -r $(addprefix $(REPORTS)/train/,$(ALL_RUNS))
	$(BIN)/monitor train-report $(addprefix runs/train/,$(ALL_RUNS)) -o $(REPORTS)/train

train-speed: .venv/.dev
	$(BIN)/python benchmarks/train_speed.py
