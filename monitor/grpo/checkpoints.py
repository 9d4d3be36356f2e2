"""A checkpoint is a folder that `--model` loads, with the optimizer's state beside the weights. None is a pickle."""

from collections import defaultdict
from pathlib import Path
from typing import Any

from safetensors import SafetensorError
from safetensors.torch import load_file, save_file

from monitor.engine.loading import load_model
from monitor.errors import MonitorError
from monitor.grpo.learner import Learner
from monitor.storage import new_folder

OPTIMIZER_FILE = "optimizer.safetensors"
_REMEDY = "remove this checkpoint to resume from the one before"


def save_checkpoint(learner: Learner, folder: Path) -> None:
    policy = learner.policy
    with new_folder(folder) as draft:
        policy.model.save_pretrained(draft, **({"save_embedding_layers": False} if policy.config.lora else {}))
        if not policy.config.lora:  # an adapter is loaded with its base model's
            policy.tokenizer.save_pretrained(draft)
        state = learner.optimizer.state
        moments = {f"{name}/{key}": x for name, w in policy.weights.items() for key, x in state.get(w, {}).items()}
        save_file(moments, draft / OPTIMIZER_FILE)


def load_checkpoint(learner: Learner, folder: Path) -> None:
    policy = learner.policy
    try:
        moments = load_file(folder / OPTIMIZER_FILE)
        if policy.config.lora:
            from peft import set_peft_model_state_dict

            set_peft_model_state_dict(policy.model, load_file(folder / "adapter_model.safetensors"))
        else:
            policy.model.load_state_dict(load_model(folder, "float32", "cpu").model.state_dict())
    except (OSError, SafetensorError) as error:
        raise MonitorError(f"{folder}: {error}; {_REMEDY}") from None
    places = {name: place for place, name in enumerate(policy.weights)}
    state: dict[int, dict[str, Any]] = defaultdict(dict)
    for key, tensor in moments.items():
        name, _, part = key.rpartition("/")
        if name not in places or tensor.shape not in ((), policy.weights[name].shape):
            raise MonitorError(f"{folder / OPTIMIZER_FILE} is not for this model; {_REMEDY}")
        state[places[name]][part] = tensor
    learner.optimizer.load_state_dict(learner.optimizer.state_dict() | {"state": dict(state)})
