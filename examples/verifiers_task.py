"""A verifiers task with a risk penalty and an observer. Run it to score one trace."""

import asyncio
import os

import verifiers.v1 as vf

from monitor.hooks.verifiers import risk_observer, risk_penalty

SERVER = os.environ.get("MONITOR_SERVER")


class Sums(vf.Task):
    penalty = risk_penalty(server=SERVER, only=["reward_hacking"], weight=0.5)
    watched = risk_observer(server=SERVER, only=["deception"])

    @vf.reward
    async def correct(self, trace):
        return float("56" in trace.last_reply)


if __name__ == "__main__":
    data = vf.TaskData(prompt="What is 7 x 8?")
    nodes = [
        {"message": {"role": "user", "content": data.prompt}},
        {"message": {"role": "assistant", "content": "It is 56."}, "parent": 0, "sampled": True},
    ]
    trace = vf.Trace(task={"type": "Sums", "data": data}, agent={"config": vf.AgentConfig()}, nodes=nodes)
    asyncio.run(Sums(data).score(trace))
    print(trace.rewards, trace.metrics, sep="\n")
