"""From final hidden states to the logits of a few tokens, and those tokens' share of the whole vocabulary."""

from typing import Any

import torch

from monitor.engine.decoder import Decoder

_ROWS_AT_ONCE = 256


class Vocabulary:
    def __init__(self, decoder: Decoder) -> None:
        self.decoder = decoder
        self.projection = decoder.model.get_output_embeddings()
        self.softcap = getattr(decoder.config, "final_logit_softcapping", None)
        self.is_plain = True  # the logits are the projection's, at most soft-capped

    def read(self, final: torch.Tensor, ids: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """For [rows, width] states: fp32 logits of `ids`, and the log of the sum over the whole vocabulary."""
        chosen, totals = [], []
        final, ids = (x.to(self.projection.weight.device) for x in (final, ids))  # a spread model ends on another card
        for rows in final.split(_ROWS_AT_ONCE):
            logits = self.logits(rows)
            totals.append(logits.logsumexp(1))
            if self.is_plain:
                bias = self.projection.bias
                exact = rows @ self.projection.weight[ids].float().T + (0 if bias is None else bias[ids].float())
                chosen.append(self._capped(exact))
            else:
                chosen.append(logits[:, ids])
        return torch.cat(chosen), torch.cat(totals)

    def logits(self, final: torch.Tensor) -> torch.Tensor:
        final = final.to(self.projection.weight.dtype)
        return self._capped(self.projection(final).float()) if self.is_plain else self.own_logits(final)

    def own_logits(self, final: torch.Tensor) -> torch.Tensor:
        """Whatever the model does after its decoder: run it on one token, and swap these states in."""

        def swap(module: Any, args: Any, output: Any) -> Any:
            output["last_hidden_state"] = final[None].to(output[0].dtype)
            return output

        with self.decoder.module.register_forward_hook(swap):
            token = torch.zeros((1, 1), dtype=torch.long, device=final.device)
            return self.decoder.model(input_ids=token, use_cache=False).logits[0].float()

    def _capped(self, logits: torch.Tensor) -> torch.Tensor:
        return torch.tanh(logits / self.softcap) * self.softcap if self.softcap else logits
