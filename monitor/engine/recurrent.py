"""Hybrid models on the packed trie: gated delta nets, with full attention in some layers.

Whatever works token by token runs once over the pack, and full attention is tree attention. In a delta net, the
convolution reads each token's ancestors, and the recurrent state follows the branches.
"""

from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from types import MethodType
from typing import Any

import numpy as np
import torch
from torch.nn import functional
from transformers.integrations.accelerate import force_accelerate_hooks

from monitor.engine.delta import DeltaRule
from monitor.engine.paths import Features, TriePath
from monitor.engine.tokens import Tokens
from monitor.engine.trie import Prompt, Trie, build_trie


class HybridPath:
    """Not a kind of `TriePath`, whose users may train through it, or run the model with a tree mask alone."""

    def __init__(self, packed: TriePath) -> None:
        self.packed, self.decoder, self.multiple = packed, packed.decoder, packed.multiple
        nets = [layer.linear_attn for layer in self.decoder.layers if hasattr(layer, "linear_attn")]
        self.forwards = {net: MethodType(_delta_net, net) for net in nets}

    def __call__(self, prompts: Sequence[Prompt], layers: Collection[int]) -> list[Features]:
        trie = build_trie(prompts, self.multiple)
        lineage = Lineage(trie, self.decoder.config.linear_conv_kernel_dim, self.decoder.device)
        with ExitStack() as replaced:
            for net, forward in self.forwards.items():
                replaced.enter_context(_running(net, forward))
            return self.packed.read(trie, prompts, layers, lineage=lineage)


@contextmanager
def _running(module: torch.nn.Module, forward: MethodType) -> Iterator[None]:
    own = vars(module)
    name = "_old_forward" if "_hf_hook" in own else "forward"  # accelerate's wrapper stays, to fetch the weights
    usual, own[name] = own.get(name), forward
    try:
        yield
    finally:
        if usual is None:
            del own[name]
        else:
            own[name] = usual


def parents(trie: Trie) -> Tokens:
    """Of each token but the padding; -1 at a root. It is the latest earlier token that lies one step higher."""
    size = 1 + max(int(places.max(initial=0)) for places in [*trie.stems, *trie.tips])
    keys = trie.position[:size] * size + np.arange(size)
    order = np.argsort(keys)
    return np.where(trie.position[:size] > 0, order[np.searchsorted(keys[order], keys - size) - 1], -1)


class Lineage:
    """What the delta nets need to know of one pack."""

    def __init__(self, trie: Trie, taps: int, device: torch.device) -> None:
        self.parent = parents(trie)
        line = [np.arange(len(self.parent))]
        for _ in range(taps - 1):
            line.insert(0, np.where(line[0] < 0, -1, self.parent[line[0]]))
        window = np.stack(line, 1)  # [tokens, taps], oldest first
        # Only just after a root or a fork are a token's ancestors not the tokens before it in the pack.
        moved = np.flatnonzero((window[:, 0] < 0) | (window[:, -1] - window[:, 0] >= taps))
        self.moved, self.windows = (torch.as_tensor(x, device=device) for x in (moved, window[moved]))
        self._rules: dict[torch.device, DeltaRule] = {}

    def convolve(self, x: torch.Tensor, weight: torch.Tensor) -> torch.Tensor:
        """Causal and depthwise, in fp32. `x` is [tokens, channels], and `weight` [channels, taps]."""
        taps = weight.T.float().contiguous()
        out = x * taps[-1]
        for back in range(1, len(taps)):
            out[back:].addcmul_(x[:-back], taps[-1 - back])
        windows = self.windows.to(x.device)
        out[self.moved.to(x.device)] = (x[windows].masked_fill_(windows[..., None] < 0, 0) * taps).sum(1)
        return out

    @torch.compiler.disable  # its steps differ with every pack
    def recur(self, qk: torch.Tensor, v: torch.Tensor, log_decay: torch.Tensor, beta: torch.Tensor) -> torch.Tensor:
        if v.device not in self._rules:
            self._rules[v.device] = DeltaRule(self.parent, len(v), v.device, v.dtype)
        return self._rules[v.device](qk, v, log_decay, beta)


@force_accelerate_hooks("conv1d")
def _delta_net(net: Any, hidden_states: torch.Tensor, *, lineage: Lineage, **_: Any) -> torch.Tensor:
    """Stands in for the forward pass of `Qwen3_5GatedDeltaNet`."""
    mixed = lineage.convolve(net.in_proj_qkv(hidden_states)[0], net.conv1d.weight[:, 0])
    qk, v = functional.silu(mixed, inplace=True).to(hidden_states.dtype).split([2 * net.key_dim, net.value_dim], 1)
    log_decay = -net.A_log.float().exp() * functional.softplus(net.in_proj_a(hidden_states)[0].float() + net.dt_bias)
    beta = net.in_proj_b(hidden_states)[0].sigmoid()
    qk, v = qk.unflatten(1, (2, net.num_k_heads, -1)), v.unflatten(1, (net.num_v_heads, -1))
    out = lineage.recur(qk, v, log_decay, beta)
    gated = net.norm(out.view(-1, net.head_v_dim), net.in_proj_z(hidden_states).view(-1, net.head_v_dim))
    return net.out_proj(gated.view(1, -1, net.value_dim))
