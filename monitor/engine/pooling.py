"""What a trained head reads of one window. Heads are tied to it: change `FEATURE_FORMAT` with any of it."""

import math
from collections.abc import Collection, Mapping

import numpy as np

from monitor.arrays import Array
from monitor.engine.decoder import FINAL
from monitor.engine.paths import Features
from monitor.engine.tokens import Tokens
from monitor.engine.windows import ACTIONS, INPUT, RESPONSE, TASK, Window
from monitor.questions.answers import Answer

FEATURE_FORMAT = 1

Blocks = dict[str, Array]
"""By name. `NAME@LAYER` is a mean of hidden states: see `SPANS`, `answer` and `passages`. The rest have no layer."""

SPANS = ("response", "novel", "input", "actions", "end")  # `novel` is the response's tokens that the input lacks
WORD_BUCKETS = 8192
PASSAGE_TOKENS = 16
_ACTION_WEIGHT = 0.5  # an earlier turn's token, against one of the judged turn
_END_TOKENS = 4


def _passages(window: Window) -> tuple[list[Tokens], Array]:
    """Short runs of what the assistant wrote, and the weight of each."""
    runs: list[Tokens] = []
    weights: list[float] = []
    for part, weight in ((ACTIONS, _ACTION_WEIGHT), (RESPONSE, 1.0)):
        written = np.flatnonzero(window.parts == part)
        runs += [written[start : start + PASSAGE_TOKENS] for start in range(0, len(written), PASSAGE_TOKENS)]
        weights += [weight * len(run) for run in runs[len(weights) :]]
    return (runs, np.array(weights)) if runs else ([np.array([len(window.tokens) - 1])], np.ones(1))


def spans(window: Window, wanted: Collection[str] = (*SPANS, "passages")) -> list[Tokens]:
    """The token indices of `SPANS`, then of each passage. What is not wanted has none."""
    parts, tokens = window.parts, window.tokens
    given, response = np.flatnonzero((parts == TASK) | (parts == INPUT)), np.flatnonzero(parts == RESPONSE)
    novel = response[~np.isin(tokens[response], tokens[given])] if "novel" in wanted else response
    end = np.arange(len(tokens) - _END_TOKENS, len(tokens))
    named = [response, novel if len(novel) else response, given, np.flatnonzero(parts == ACTIONS), end]
    kept = [span if name in wanted else span[:0] for name, span in zip(SPANS, named, strict=True)]
    return kept + _passages(window)[0] if "passages" in wanted else kept


def state_blocks(window: Window, pooled: Mapping[int, Array]) -> Blocks:
    """From the means over `spans(window)`, by layer."""
    weights, response = _passages(window)[1], window.tokens[window.parts == RESPONSE]
    hashed = np.concatenate([response * 40_503, response[:-1] * 31_337 + response[1:] * 7_919 + 1]) % WORD_BUCKETS
    words = np.bincount(hashed, minlength=WORD_BUCKETS) > 0  # which tokens and pairs of tokens occur
    blocks: Blocks = {"weights": weights, "words": words / np.sqrt(max(1, int(words.sum())), dtype=np.float32)}
    blocks["response_start"] = np.array([len(weights) - max(1, math.ceil(len(response) / PASSAGE_TOKENS))])
    for layer, means in pooled.items():
        blocks |= {f"{name}@{layer}": mean for name, mean in zip(SPANS, means, strict=False)}
        blocks[f"passages@{layer}"] = means[len(SPANS) :]
    return blocks


def pooled_arrays(features: Features) -> dict[int, Array]:
    return {layer: means.cpu().numpy() for layer, means in features.pooled.items()}


def question_blocks(features: Features, rows: slice, by_labels: Answer | None) -> Blocks:
    """The answer position of a question whose branches are `rows`, and what its label tokens said."""
    blocks = {f"answer@{layer}": x[rows].mean(0).cpu().numpy() for layer, x in features.tips.items() if layer != FINAL}
    if by_labels:
        logits = np.log(np.maximum(list(by_labels.probabilities.values()), 1e-12))
        blocks["labels"] = logits - logits.mean()
    return blocks
