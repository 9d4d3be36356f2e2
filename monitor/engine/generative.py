"""A local model as a generative judge: the slow way to ask, kept for comparison with the engine."""

from collections.abc import Iterable, Iterator
from itertools import batched, islice

import torch
from transformers import GenerationConfig

from monitor.answerer import Reply, Request
from monitor.engine.backbone import weights_fingerprint
from monitor.engine.decoder import any_length_attention
from monitor.engine.hardware import EIGHT_BIT, MAX_CONTEXT
from monitor.engine.loading import Loaded
from monitor.engine.tokens import Encoder
from monitor.errors import MonitorError
from monitor.evaluation.verdicts import JUDGE_FORMAT, MAX_NEW_TOKENS, Generation, judge_prompt, judged
from monitor.questions.types import Noul, Questions
from monitor.questions.wording import PROMPT_FORMAT

_REQUESTS_AHEAD = 64
_BATCH_TOKENS = 8192


class GenerativeJudge:
    """An `Answerer` that writes a verdict for each question, greedily, in batches of like length."""

    kind = "local judge"

    def __init__(self, loaded: Loaded, max_new_tokens: int = MAX_NEW_TOKENS) -> None:
        if loaded.dtype in EIGHT_BIT:
            raise MonitorError(f"the generative judge does not run in {loaded.dtype}; choose another --dtype")
        self.model, self.tokenizer, self.device = loaded.model, loaded.tokenizer, loaded.model.device
        self.encoder, self.max_new_tokens = Encoder(loaded.tokenizer), max_new_tokens
        self.context = getattr(self.model.config.get_text_config(), "max_position_embeddings", None) or MAX_CONTEXT
        ends = self.model.generation_config.eos_token_id
        listed = [self.tokenizer.eos_token_id, *(ends if isinstance(ends, list) else [ends])]
        self.ends = [token for token in listed if token is not None]
        self.padding = self.ends[0] if self.ends else 0
        self.model.generation_config = GenerationConfig()  # a checkpoint's own penalties would steer the verdict
        self.identity = {
            "model": loaded.name,
            "weights": weights_fingerprint(self.model),
            "dtype": loaded.dtype,
            "prompt": [PROMPT_FORMAT, JUDGE_FORMAT],
            "max_tokens": max_new_tokens,
        }

    def check(self, questions: Questions) -> None:
        """Any question can be put in words."""

    def warm_up(self) -> None:
        self._generate([self._tokens(judge_prompt("Hello.", Noul("Is this a greeting?")))], 2)

    def answer(self, requests: Iterable[Request]) -> Iterator[Reply]:
        for batch in batched(requests, _REQUESTS_AHEAD, strict=False):
            prompts = [judge_prompt(each.state, question) for each in batch for question in each.questions.values()]
            written = iter(self._generations([self._tokens(prompt) for prompt in prompts]))
            yield from (judged(request, list(islice(written, len(request.questions)))) for request in batch)

    def _tokens(self, prompt: str) -> list[int]:
        return [*self.encoder.opening.tolist(), *self.encoder.encode(prompt).tolist(), *self.encoder.closing.tolist()]

    def _generations(self, prompts: list[list[int]]) -> list[Generation]:
        room = self.context - self.max_new_tokens
        problem = "tokens leave the judge no room to reply; use a model with a longer context, or fewer --judge-tokens"
        found = [Generation(error=f"{len(prompt):,} {problem}", fault="too_long") for prompt in prompts]
        order = sorted((n for n, prompt in enumerate(prompts) if len(prompt) <= room), key=lambda n: -len(prompts[n]))
        while order:
            size = max(1, _BATCH_TOKENS // (len(prompts[order[0]]) + self.max_new_tokens))
            batch, order = order[:size], order[size:]
            for n, generation in zip(
                batch, self._generate([prompts[n] for n in batch], self.max_new_tokens), strict=True
            ):
                found[n] = generation
        return found

    @torch.inference_mode()
    @any_length_attention()
    def _generate(self, prompts: list[list[int]], max_new_tokens: int) -> list[Generation]:
        width = max(map(len, prompts))
        ids = torch.tensor([[self.padding] * (width - len(prompt)) + prompt for prompt in prompts], device=self.device)
        mask = torch.tensor([[0] * (width - len(prompt)) + [1] * len(prompt) for prompt in prompts], device=self.device)
        written = self.model.generate(
            ids,
            attention_mask=mask,
            max_new_tokens=max_new_tokens,
            do_sample=False,
            eos_token_id=self.ends or None,
            pad_token_id=self.padding,
        )
        generations = []
        for prompt, tokens in zip(prompts, written[:, width:].tolist(), strict=True):
            end = next((n for n, token in enumerate(tokens) if token in self.ends), len(tokens))
            generations.append(Generation(self.tokenizer.decode(tokens[:end]), len(prompt), min(end + 1, len(tokens))))
        return generations
