"""Threads that each work on one core. Unlike torch's team, they run Python, and need not keep in step."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from functools import cache
from itertools import product
from queue import SimpleQueue
from typing import Any, NamedTuple

import torch

Step = Callable[[Any], None]


class _Task(NamedTuple):
    step: Step
    share: Any
    earlier: list[Future[None]]
    done: Future[None]

    def run(self) -> None:
        if self.done.set_running_or_notify_cancel():
            try:
                for future in self.earlier:
                    future.result()
                self.step(self.share)
            except BaseException as error:
                self.done.set_exception(error)
            else:
                self.done.set_result(None)


def share_out(steps: Sequence[Step], shares: Sequence[Any]) -> None:
    """Call each step on each share, on as many cores as torch may use. A lone share runs here, with torch's team.

    A share takes a step once it and the shares before it have ended the last one. It never waits for those after it.
    """
    if len(shares) < 2 or (threads := torch.get_num_threads()) < 2:
        for step, share in product(steps, shares):
            step(share)
        return
    tasks = _workers(os.getpid(), threads)
    futures = [[], *([Future[None]() for _ in shares] for _ in steps)]
    try:
        for (turn, step), (number, share) in product(enumerate(steps), enumerate(shares)):
            tasks.put(_Task(step, share, futures[turn][: number + 1], futures[turn + 1][number]))
        for future in reversed(futures[-1]):  # so that this thread seldom wakes
            future.result()
    finally:  # so that nothing is still writing when the caller goes on
        wait([future for its in reversed(futures) for future in its if not future.cancel()])


@cache
def _workers(process: int, threads: int) -> SimpleQueue[_Task]:
    """A forked process gets its own. They are no `ThreadPoolExecutor`, which refuses work once the main thread ends."""
    tasks: SimpleQueue[_Task] = SimpleQueue()
    started = threading.Semaphore(0)

    def work() -> None:
        torch.get_num_threads()  # a thread's first call sets its count from the default
        torch.set_num_threads(1)
        started.release()
        while True:
            tasks.get().run()

    try:
        for _ in range(threads):
            threading.Thread(target=work, name="monitor-cpu", daemon=True).start()
            started.acquire()
    finally:
        torch.set_num_threads(threads)  # the workers' count had also become the default for new threads
    return tasks
