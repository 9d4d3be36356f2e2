"""Processes to kill and to starve, forked from one that has imported the libraries."""

import contextlib
import io
import multiprocessing
import os
import resource
import signal
import sys
import time
import traceback
from dataclasses import dataclass

ROUNDS = int(os.environ.get("ENDURANCE_ROUNDS", "1"))  # multiplies the kills, full disks and mutations

_LIBRARIES = [
    *("pytest", "pyarrow.parquet", "transformers.models.llama.modeling_llama", "monitor.cli.main", "monitor.grpo.loop"),
    *("monitor.fitting.fit", "monitor.fitting.card", "monitor.fitting.labelling", "monitor.evaluation.runner"),
    *("monitor.reporting.training_report", "monitor.reporting.run_report", "monitor.audit.job"),
    "inspect_ai.log",  # passed over if it is not installed
]


@dataclass
class Ending:
    status: int  # below 0: the signal that ended it
    said: str = ""
    changes: int = 0  # files opened for writing, renamed or removed
    seconds: float = 0.0  # of CPU
    mebibytes: float = 0.0  # by which its peak memory grew


def in_child(function, *arguments, **hardships):
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(_LIBRARIES)
    reader, writer = context.Pipe(duplex=False)
    child = context.Process(target=_live, args=(writer, function, arguments), kwargs=hardships)
    child.start()
    writer.close()
    with reader:
        try:
            return reader.recv()
        except EOFError:
            child.join()
            return Ending(child.exitcode)
        finally:
            child.kill()
            child.join()


def command(arguments, typed=""):
    import torch

    from monitor.cli.main import main

    torch.set_num_threads(1)
    os.environ["MONITOR_CACHE"] = os.path.abspath("cache")
    sys.argv, sys.stdin = ["monitor", *map(str, arguments)], io.StringIO(typed)
    main()


def _live(pipe, function, arguments, folder=None, kill_at_change=None, kill_after=None, file_bytes=None, memory=None):
    ending, said = Ending(0), io.StringIO()
    sys.dont_write_bytecode = True

    def count_changes(event, details):
        if event in ("os.rename", "os.remove") or (event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR)):
            ending.changes += 1
            if ending.changes == kill_at_change:
                os.kill(os.getpid(), signal.SIGKILL)

    if folder:
        os.chdir(folder)
    if file_bytes is not None:
        resource.setrlimit(resource.RLIMIT_FSIZE, (file_bytes, file_bytes))
    if memory:
        with open("/proc/self/statm") as sizes:
            limit = int(sizes.read().split()[0]) * resource.getpagesize() + memory
        resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
    if kill_after:  # unhandled, this signal ends a process as SIGKILL does, and it counts CPU time
        signal.setitimer(signal.ITIMER_PROF, kill_after)
    sys.addaudithook(count_changes)
    started, peak = time.process_time(), _peak()
    with contextlib.redirect_stdout(said), contextlib.redirect_stderr(said):
        try:
            function(*arguments)
        except SystemExit as exit:
            ending.status = exit.code or 0
        except BaseException:
            traceback.print_exc()
            ending.status = 70
    ending.said, ending.seconds, ending.mebibytes = said.getvalue(), time.process_time() - started, _peak() - peak
    pipe.send(ending)


def _peak():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**10
