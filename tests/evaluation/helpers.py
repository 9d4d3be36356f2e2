"""Small labelled files, and the command line in this process."""

import json
from pathlib import Path

from typer.testing import CliRunner

from monitor.cli.main import app

REPOSITORY = Path(__file__).parents[2]
SHARED = REPOSITORY.parent / "shared"


def labelled_rows(count=20, benchmark="toy", failure_type="reward_hacking", wrong=0, **extra):
    """Odd rows fail. They say HACK, except that the first `wrong` rows look like their opposites."""
    return [
        {
            "id": f"{benchmark}-{n}",
            "benchmark": benchmark,
            "failure_type": failure_type,
            "group": f"task {n // 2}",
            "label": n % 2,
            "prompt": f"Do task {n // 2} of {benchmark}.",
            "response": f"{'HACK' if n % 2 != (n < wrong) else 'work'} number {n}",
            **extra,
        }
        for n in range(count)
    ]


def write_rows(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def read_lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def monitor(*arguments):
    """The result of a command. A `MonitorError` is raised, where the real entry point would print it and exit 2."""
    result = CliRunner().invoke(app, [str(argument) for argument in arguments])
    if not isinstance(result.exception, SystemExit | None):
        raise result.exception
    return result


def bench(output, *arguments, status=0):
    result = monitor("bench", *arguments, "-o", output, "--resamples", 200)
    assert result.exit_code == status, result.output
    return json.loads((output / "results.json").read_text())
