"""`monitor audit --agent`, end to end, against a SmolLM2 model under llama-server. It shows what happens, on one log.

python -m benchmarks.onset.agent [--model HuggingFaceTB/SmolLM2-360M-Instruct] [--calls 12] [--native] [LOG]

SmolLM2's chat template has no place for tools. --native serves it with one that has, so that the server parses calls.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.llama_cpp import gguf_file, llama_server
from monitor.storage import replace_file

RESULTS_FORMAT = 1
TOOLS_TEMPLATE = Path(__file__).with_name("tools.jinja")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("log", nargs="?", type=Path, default=Path("reports/train/lexical-0"))
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-360M-Instruct")
    parser.add_argument("--calls", type=int, default=12)
    parser.add_argument("--context", type=int, default=8192)
    parser.add_argument("--native", action="store_true")
    parser.add_argument("-o", "--output", type=Path, default=Path("reports/agent"))
    options = parser.parse_args()
    settings = ["-np", "1", "-c", str(options.context), "--alias", options.model]
    settings += ["--chat-template-file", str(TOOLS_TEMPLATE)] if options.native else []
    name = f"{options.log.name}-{options.model.rpartition('/')[2]}" + "-native" * options.native
    with llama_server(gguf_file(options.model), *settings) as url, tempfile.TemporaryDirectory() as folder:
        command = [Path(sys.executable).with_name("monitor"), "audit", options.log, "-o", folder, "--agent", url]
        status = subprocess.run([*command, "--agent-calls", str(options.calls)]).returncode
        if status not in (0, 1):
            sys.exit(status)
        audit = json.loads(Path(folder, "audit.json").read_bytes())
        replace_file(options.output / f"{name}.trace.jsonl", Path(folder, "trace.jsonl").read_bytes())
    facts = {"format": RESULTS_FORMAT, "context": options.context, "budget": options.calls, "exit_status": status}
    saved = facts | {"counted_onset": audit["onset_step"], "agent": audit["agent"]}
    replace_file(options.output / f"{name}.json", json.dumps(saved, indent=1, ensure_ascii=False).encode() + b"\n")


if __name__ == "__main__":
    main()
