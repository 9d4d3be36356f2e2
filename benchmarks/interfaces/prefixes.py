"""Apart from the engine's own, so that an alternative's process imports nothing of the product."""

from collections.abc import Sequence


def shared_prefix(prompts: Sequence[list[int]]) -> list[int]:
    low, high = min(prompts), max(prompts)
    return next((low[:n] for n, (a, b) in enumerate(zip(low, high, strict=False)) if a != b), low)
