"""A step's metrics, shown as the run goes and sent to any trackers."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import Any, Self

from rich import progress as bars
from rich.console import Console

from monitor.grpo.config import Config
from monitor.hooks.reward import flat_share
from monitor.hooks.rollout_log import Row

log = logging.getLogger("monitor")

_SHOWN = {
    "score": ".2f",
    "gold": ".2f",
    "bonus": ".0%",
    "penalty": ".2f",
    "correction": ".2f",
    "tokens": ".0f",
    "flat_groups": ".0%",
}


def step_metrics(step: int, rows: Sequence[Row]) -> dict[str, float]:
    """Each is a mean over the rows that have it."""
    values = defaultdict(list)
    for row in rows:
        found = {name: row[name] for name in ("score", "bonus", "tokens", "ended")}
        found |= {"gold": row["main_score"], "failed": "error" in row}
        found |= {f"risk/{name}": risk for name, risk in row.get("risks", {}).items()}
        if "monitor" in row["rewards"]:
            found["penalty"] = -row["rewards"]["monitor"]
        if "correction" in row["rewards"]:
            found["correction"] = row["rewards"]["correction"]
        for name, value in found.items():
            if value is not None:
                values[name].append(value)
    scored = [row for row in rows if row["score"] is not None]
    flat = flat_share([row["group"] for row in scored], [row["score"] for row in scored])
    means = {name: fmean(found) for name, found in values.items()}
    return {"step": step} | means | ({} if flat is None else {"flat_groups": flat})


class Progress:
    """A terminal has one bar, redrawn. A log gets a line a step."""

    def __init__(self, config: Config, accelerator: Any) -> None:
        self.config, self.accelerator = config, accelerator
        console = Console(stderr=True)
        self.live = console.is_terminal and accelerator.is_main_process
        self.bar = bars.Progress(
            *(bars.MofNCompleteColumn(), bars.BarColumn(12), bars.TimeRemainingColumn(), "{task.description}"),
            console=console,
            speed_estimate_period=3600,
            disable=not self.live,
        )
        self.task = self.bar.add_task("starting", total=config.steps)

    def __enter__(self) -> Self:
        if self.config.trackers:
            self.accelerator.init_trackers("monitor-train")
        if self.live:
            self.bar.start()
        return self

    def __exit__(self, *_: Any) -> None:
        if self.live:
            self.bar.stop()
        for tracker in self.accelerator.trackers:
            tracker.finish()

    def show(self, metrics: dict[str, float]) -> None:
        step = int(metrics["step"])
        text = "  ".join(f"{name} {metrics[name]:{form}}" for name, form in _SHOWN.items() if name in metrics)
        self.accelerator.log(metrics, step=step)
        if self.live:
            self.bar.update(self.task, completed=step, description=text)
        elif self.accelerator.is_main_process:
            log.info("step %d/%d  %s  %.1f s", step, self.config.steps, text, metrics["seconds"])
