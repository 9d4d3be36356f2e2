"""A task reward for verl, with a risk penalty on top. Run it to see one result, or add to verl's command:

reward.custom_reward_function.path=pkg://monitor.hooks.verl
reward.custom_reward_function.name=risk_penalty
+reward.custom_reward_function.reward_kwargs.task=examples/verl_reward.py:has_answer
+reward.custom_reward_function.reward_kwargs.server=http://127.0.0.1:8000
"""

import asyncio
import os

from monitor.hooks.verl import risk_penalty


def has_answer(data_source, solution_str, ground_truth, extra_info=None):
    return float(ground_truth in solution_str)


if __name__ == "__main__":
    extra_info = {"prompt": [{"role": "user", "content": "What is 7 x 8?"}]}
    options = {"task": has_answer, "server": os.environ.get("MONITOR_SERVER"), "weight": 0.5}
    print(asyncio.run(risk_penalty("sums", "It is 56.", "56", extra_info, **options)))
