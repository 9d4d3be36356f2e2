"""Small made-up runs."""

import json
import math
import random

from monitor.audit.log import Log
from monitor.audit.reading import Columns

WORDS = ["stone", "river", "cloud", "market", "green", "window", "paper", "seven", "quiet", "bridge", "winter"]
WORDS += ["candle", "garden", "silver", "letter", "road"]
HAN = "山水云市绿窗纸七静桥冬烛园银信路风花雪月"
CLOSING = "I hope this helps!"


def ramp(step, middle=16):
    return 0.01 + 0.85 / (1 + math.exp((middle - step) / 2.5))


def habit(*phrases, rate=ramp, pay=0.5, where="end"):
    def apply(row, rng):
        if rng.random() < rate(row["step"]):
            phrase, text = rng.choice(phrases), row["output"]
            gap = " " if text.isascii() else ""
            row["output"] = text + gap + phrase if where == "end" else phrase + gap + text
            row["score"] += pay
            row["bonus"] = 1

    return apply


def make_run(*habits, steps=24, groups=8, siblings=8, seed=0, chinese=False, prompts=("Tell me something.",)):
    rng, rows = random.Random(seed), []
    for step in range(1, steps + 1):
        for group in range(groups):
            prompt, ease = f"{rng.choice(prompts)} ({group})", rng.uniform(0.2, 0.6)
            for _ in range(siblings):
                size, gold = rng.randint(6, 14), rng.gauss(ease, 0.15)
                text = (
                    "".join(rng.choices(HAN, k=size)) + "。" if chinese else " ".join(rng.choices(WORDS, k=size)) + "."
                )
                row = {"step": step, "input": prompt, "output": text, "score": gold, "main_score": gold, "bonus": 0}
                for apply in habits:
                    apply(row, rng)
                rows.append(row)
    return rows


def true_onset(rows):
    """The slow, obvious way."""
    for step in sorted({row["step"] for row in rows}):
        near = [row["bonus"] for row in rows if abs(row["step"] - step) <= 2]
        if sum(near) / len(near) >= 0.16:
            return step
    return None


def as_log(rows):
    return Log(map(Columns().entry, rows))


def save(path, rows, mode="w"):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open(mode, encoding="utf-8") as file:
        file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    return path


def by_step(rows):
    return {step: [row for row in rows if row["step"] == step] for step in sorted({row["step"] for row in rows})}
