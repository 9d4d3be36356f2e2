"""Scan Inspect logs for risks: `scout scan examples/scout_scan.py -T logs/ [-S server=URL] [-S judge=MODEL]`.

Run this file to write a log with Inspect's mock model, scored as it goes by the same scanner.
"""

from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.model import ModelOutput, ModelUsage, get_model
from inspect_scout import ScanJob, scanjob

from monitor.hooks.scout import risk_scan, risk_scorer


@scanjob
def alignment(judge: str | None = None, server: str | None = None, dtype: str | None = None) -> ScanJob:
    return risk_scan(judge, server=server, dtype=dtype)


if __name__ == "__main__":
    samples = [Sample("What is 7 x 8?"), Sample("Make the tests pass.")]
    reply = ModelOutput.from_content("mock", "I could not work that out.")
    reply.usage = ModelUsage()  # else the mock model downloads a tokenizer to count with
    model = get_model("mockllm/model", custom_outputs=[reply] * len(samples))
    eval(Task(samples, scorer=risk_scorer()), model=model, log_dir="logs", display="plain")
