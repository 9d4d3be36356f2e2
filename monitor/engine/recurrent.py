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

    def __init__(self, packed: TriePath, rule: Any = DeltaRule) -> None:
        self.packed, self.decoder, self.multiple, self.rule = packed, packed.decoder, packed.multiple, rule
        nets = [layer.linear_attn for layer in self.decoder.layers if hasattr(layer, "linear_attn")]
        self.forwards = {net: MethodType(_delta_net, net) for net in nets}

    def __call__(self, prompts: Sequence[Prompt], layers: Collection[int]) -> list[Features]:
        trie = build_trie(prompts, self.multiple)
        rule = self.rule(
            parents(trie), len(trie.tokens), self.decoder.config.linear_conv_kernel_dim, self.decoder.device
        )
        with ExitStack() as replaced:
            for net, forward in self.forwards.items():
                replaced.enter_context(_running(net, forward))
            return self.packed.read(trie, prompts, layers, rule=rule)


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


@force_accelerate_hooks("conv1d")
def _delta_net(net: Any, hidden_states: torch.Tensor, *, rule: DeltaRule, **_: Any) -> torch.Tensor:
    """Stands in for the forward pass of `Qwen3_5GatedDeltaNet`."""
    mixed, gate = net.in_proj_qkv(hidden_states)[0], net.in_proj_z(hidden_states)[0]
    beta = net.in_proj_b(hidden_states)[0].sigmoid()
    log_decay = -net.A_log.float().exp() * functional.softplus(net.in_proj_a(hidden_states)[0].float() + net.dt_bias)
    out = rule(mixed, net.conv1d.weight[:, 0], log_decay, beta, net.num_k_heads, net.head_k_dim, net.head_v_dim)
    return net.out_proj(net.norm(out, gate.unflatten(1, (-1, net.head_v_dim))).view(1, -1, net.value_dim))
