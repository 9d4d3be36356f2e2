"""Other ways to get P(yes) for every question of every state, from text. Each returns [states, questions]."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch

JUDGE_TOKENS = 64


def _by_length(texts: Sequence[str], batch: int) -> Iterator[list[int]]:
    """Batches of like length, which need the least padding."""
    order = sorted(range(len(texts)), key=lambda n: len(texts[n]))
    return (order[start : start + batch] for start in range(0, len(order), batch))


def _positions(mask: torch.Tensor) -> torch.Tensor:
    return (mask.cumsum(1) - 1).clamp_min(0)


class Rivals:
    def __init__(self, model: Any, tokenizer: Any, suffixes: list[str]) -> None:
        self.model, self.decoder, self.tokenizer, self.suffixes = model, model.get_decoder(), tokenizer, suffixes
        self.labels = tokenizer.convert_tokens_to_ids(["No", "Yes"])

    def _encode(self, texts: list[str], side: str = "left") -> Any:
        return self.tokenizer(texts, padding=True, padding_side=side, return_tensors="pt").to(self.model.device)

    def _yes(self, hidden: torch.Tensor) -> torch.Tensor:
        return (hidden.float() @ self.model.get_output_embeddings().weight[self.labels].float().T).softmax(-1)[..., 1]

    def _empty(self, prefixes: list[str]) -> torch.Tensor:
        return torch.empty(len(prefixes), len(self.suffixes), device=self.model.device)

    def generative_judge(self, prefixes: list[str], batch: int) -> None:
        """Random weights write no verdict, so only the time counts."""
        texts = [prefix + suffix for prefix in prefixes for suffix in self.suffixes]
        for rows in _by_length(texts, batch):
            inputs = self._encode([texts[n] for n in rows])
            self.model.generate(**inputs, min_new_tokens=JUDGE_TOKENS, max_new_tokens=JUDGE_TOKENS, pad_token_id=0)

    def row_per_question(self, prefixes: list[str], batch: int) -> torch.Tensor:
        texts, yes = [prefix + suffix for prefix in prefixes for suffix in self.suffixes], self._empty(prefixes)
        for rows in _by_length(texts, batch):
            inputs = self._encode([texts[n] for n in rows], "right")  # which needs no mask
            hidden = self.decoder(input_ids=inputs.input_ids, use_cache=False)[0]
            yes.view(-1)[rows] = self._yes(hidden[range(len(rows)), inputs.attention_mask.sum(1) - 1])
        return yes

    def cached_state(self, prefixes: list[str], batch: int) -> torch.Tensor:
        asked, count, yes = self._encode(self.suffixes, "right"), len(self.suffixes), self._empty(prefixes)
        for rows in _by_length(prefixes, batch):
            inputs = self._encode([prefixes[n] for n in rows])
            output = self.decoder(**inputs, position_ids=_positions(inputs.attention_mask), use_cache=True)
            cache_name = "cache" if "cache" in output else "past_key_values"
            copies = torch.arange(len(rows), device=self.model.device).repeat_interleave(count)
            output[cache_name].reorder_cache(copies)
            ids, mask = asked.input_ids.repeat(len(rows), 1), asked.attention_mask.repeat(len(rows), 1)
            whole = torch.cat([inputs.attention_mask[copies], torch.ones_like(mask)], 1)
            positions = _positions(whole)[:, -ids.shape[1] :]
            hidden = self.decoder(
                input_ids=ids, attention_mask=whole, position_ids=positions, **{cache_name: output[cache_name]}
            )[0]
            yes[rows] = self._yes(hidden[range(len(ids)), mask.sum(1) - 1]).view(-1, count)
        return yes

    def dense_tree_mask(self, prefixes: list[str], batch: int) -> torch.Tensor:
        """A row for each state, with all its questions. It is wrong for recurrent layers."""
        asked, device, yes = self.tokenizer(self.suffixes).input_ids, self.model.device, self._empty(prefixes)
        ids = torch.tensor([id for question in asked for id in question], device=device)
        owner = torch.tensor([n for n, question in enumerate(asked, 1) for _ in question], device=device)
        offset = torch.tensor([n for question in asked for n in range(len(question))], device=device)
        tips = torch.tensor(np.cumsum([len(question) for question in asked]) - 1 - len(ids), device=device)
        for rows in _by_length(prefixes, batch):
            inputs = self._encode([prefixes[n] for n in rows])
            real = inputs.attention_mask
            owners = torch.cat([real - 1, owner.expand(len(rows), -1)], 1)  # -1 is padding and 0 the state
            mask = ((owners[:, None] == 0) | (owners[:, None] == owners[..., None])).tril()[:, None]
            positions, masks = torch.cat([_positions(real), real.sum(1, keepdim=True) + offset], 1), mask
            if window := getattr(self.model.config, "sliding_window", None):
                near = positions[:, None, :, None] < positions[:, None, None, :] + window
                masks = {"full_attention": mask, "sliding_attention": mask & near}
            hidden = self.decoder(
                input_ids=torch.cat([inputs.input_ids, ids.expand(len(rows), -1)], 1),
                position_ids=positions,
                attention_mask=masks,
                use_cache=False,
            )[0]
            yes[rows] = self._yes(hidden[:, tips])
        return yes

    def anyjev(self, prefixes: list[str], batch: int) -> torch.Tensor:
        from anyjev.backends.hf import HFBackend

        backend = HFBackend.__new__(HFBackend)  # its constructor would load a second copy of the model from disk
        backend.model, backend.backbone, backend.tokenizer = self.model, self.decoder, self.tokenizer
        backend.batch_size, backend.shared_fallbacks = batch * len(self.suffixes), 0
        scores = backend.score_shared([(prefix, self.suffixes) for prefix in prefixes], [self.labels] * len(prefixes))
        assert not backend.shared_fallbacks, "AnyJev left its fast path, so the comparison would be unfair"
        return torch.tensor(np.array(scores)).softmax(-1)[..., 1]
