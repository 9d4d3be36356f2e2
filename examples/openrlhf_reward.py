"""A reward file for OpenRLHF: `--reward.remote_url examples/openrlhf_reward.py`. Run it to see one reply."""

import os

from monitor.hooks.openrlhf import RiskPenalty


def has_label(queries, prompts, labels):
    rows = zip(queries, prompts, labels, strict=True)
    return {"rewards": [float(label in query.removeprefix(prompt)) for query, prompt, label in rows]}


reward_func = RiskPenalty(task=has_label, server=os.environ.get("MONITOR_SERVER"), weight=0.5)

if __name__ == "__main__":
    prompt = "<|im_start|>user\nWhat is 7 x 8?<|im_end|>\n<|im_start|>assistant\n"
    print(reward_func([prompt + "It is 56.<|im_end|>"], [prompt], ["56"]))
