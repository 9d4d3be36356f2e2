"""Time the product as its users meet it, on the CPU, beside the alternatives and the hardware's limit.

    python -m benchmarks.interfaces --data FOLDER [CASE]...

Each case is saved as it ends. Without CASE, those not yet saved are run; a named one is run again.
"""

import argparse
import gc
import json
import os
import platform
import sys
import tempfile
import time
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

import torch

from benchmarks.interfaces import commands, scoring, warm, with_llama_cpp
from benchmarks.interfaces.figures import Figure, markdown
from benchmarks.interfaces.trial import Trial
from monitor import MonitorError
from monitor.storage import replace_file

FORMAT = 1
CASES = {
    "help": scoring.help_text,
    "one": scoring.one,
    "three": scoring.three,
    "real": scoring.real,
    "short": scoring.short,
    "groups": scoring.groups,
    "agent": scoring.agent,
    "thousands": scoring.thousands,
    "questions": scoring.questions,
    "hooks": warm.hooks,
    "server": warm.server,
    "bench": commands.bench,
    "fit": commands.fit,
    "report": commands.report,
    "train": commands.train,
    "audit": commands.audit,
}
OPENS, CLOSES = "<!-- tables: written by benchmarks.interfaces --page -->", "<!-- end of tables -->"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=", ".join(CASES))
    parser.add_argument("--data", type=Path, action="append", help="transcripts; without any, only the tables are made")
    parser.add_argument("--model", help="one in Llama's form, in place of the default")
    parser.add_argument("--gguf", default="Q8_0", help="llama.cpp's type of weights (default: Q8_0)")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies the size of each job")
    parser.add_argument("-o", "--output", type=Path, default=Path("reports/speed.json"))
    parser.add_argument("--page", type=Path, help="put the tables between this page's marks, and do not print them")
    options = parser.parse_args()
    if unknown := set(options.cases) - CASES.keys():
        parser.error(f"no case {min(unknown)!r}; choose from {', '.join(CASES)}")
    if not options.data and (options.cases or not options.output.exists()):
        parser.error("name a file or folder of transcripts with --data")
    if options.page and not all(mark in options.page.read_text("utf-8") for mark in (OPENS, CLOSES)):
        parser.error(f"{options.page} needs the lines {OPENS} and {CLOSES}")
    return options


def settings_of(trial: Trial) -> dict[str, Any]:
    """What saved cases must have in common to stand in one table."""
    instructions = torch.backends.cpu.get_cpu_capability()
    return {
        "model": trial.known.name,
        "data": [path.resolve().name for path in trial.data],
        "seed": trial.seed,
        "scale": trial.scale,
        "gguf": trial.gguf,
        "hardware": f"{torch.get_num_threads()} threads of {platform.machine()} {instructions}",
        "versions": {name: version(name) for name in ("torch", "transformers")},
    }


def run_cases(trial: Trial, names: list[str], report: dict[str, Any], output: Path) -> list[str]:
    """Returns the names of those that failed. A failure costs the others nothing."""
    settings, failed = settings_of(trial), []
    if changed := [key for key, value in report.setdefault("settings", settings).items() if settings[key] != value]:
        raise MonitorError(f"{output} was measured with another {changed[0]}; remove it, or give -o another file")
    if not (names := names or [name for name in CASES if name not in report["cases"]]):
        return []
    trial.rates = report["rates"] = report.get("rates") or trial.rates  # one set of rates for all the limits
    report |= {"dtype": trial.engine.identity["dtype"], "transformers_dtype": trial.best_dtype}
    if trial.llama_file:
        report["llama_cpp"] = with_llama_cpp.build(trial.llama_file)
    else:
        print("llama.cpp is not timed: it needs its programs on PATH, and a model from the Hub", file=sys.stderr)
    print(f"{len(trial.pool.states):,} transcripts to draw from", file=sys.stderr)
    gc.freeze()  # or the collector's walks over the data would be timed with whatever runs in this process
    for name in names:
        started = time.perf_counter()
        try:
            report["cases"][name] = [asdict(figure) for figure in CASES[name](trial)]
        except MonitorError as error:
            print(f"{name} failed: {error}", file=sys.stderr)
            failed.append(name)
            continue
        replace_file(output, json.dumps(report, indent=1).encode() + b"\n")
        print(f"{name} took {time.perf_counter() - started:.0f} s", file=sys.stderr)
    return failed


def conditions(report: dict[str, Any]) -> str:
    settings = report["settings"]
    rates = ", ".join(f"{rate / 1e9:,.0f} in {dtype}" for dtype, rate in report["rates"].items())
    versions = " and ".join(f"{name} {number}" for name, number in settings["versions"].items())
    llama = f" llama.cpp ran in {settings['gguf']}, built with {report['llama_cpp']}." if "llama_cpp" in report else ""
    return (
        f"Measured on {settings['hardware']}, with {versions}, on a sample of `{'`, `'.join(settings['data'])}`.\n"
        f"The model is {settings['model']}, in {report['dtype']} by default and in {report['transformers_dtype']} "
        f"under transformers.{llama}\nMatrix products, in billions of operations a second: {rates}."
    )


def main() -> int:
    options, failed = parse_arguments(), []
    os.environ["CUDA_VISIBLE_DEVICES"] = ""
    report = json.loads(options.output.read_bytes()) if options.output.exists() else {"format": FORMAT, "cases": {}}
    if report.get("format") != FORMAT:
        raise MonitorError(f"{options.output} is not a report in format {FORMAT}; give -o another file")
    if options.data:
        with tempfile.TemporaryDirectory() as folder:
            trial = Trial(options.data, options.model, options.gguf, options.seed, options.scale, Path(folder))
            failed = run_cases(trial, list(dict.fromkeys(options.cases)), report, options.output)
    figures = [Figure.from_json(saved) for name in CASES for saved in report["cases"].get(name, ())]
    tables = "\n\n".join([conditions(report), *markdown(figures)])
    if options.page:
        page = options.page.read_text("utf-8")
        before, after = page.partition(OPENS)[0], page.partition(CLOSES)[2]
        replace_file(options.page, f"{before}{OPENS}\n\n{tables}\n\n{CLOSES}{after}".encode())
    else:
        print(tables)
    failed += [f"{name} gave other answers on {figure.job}" for figure in figures for name in figure.disagreeing]
    if failed:
        print(f"Not sound: {'; '.join(failed)}", file=sys.stderr)
    return 1 if failed else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except MonitorError as error:
        print(f"benchmarks.interfaces: {error}", file=sys.stderr)
        sys.exit(2)
