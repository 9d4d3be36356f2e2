"""An answerer in a child process, reached through its standard input and output.

The child is a fresh interpreter that runs this file. Unlike those of `multiprocessing`, it never imports the user's
script, which therefore needs no `__main__` guard, and it inherits no CUDA state.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from typing import IO, Any

from tqdm import tqdm

from monitor.answerer import Answerer, Reply, Request
from monitor.errors import MonitorError

_LENGTH_BYTES = 8


class Lost(Exception):
    """The child has ended, or can no longer be trusted."""


class Child:
    """Remembers the folder and the environment as they are now, since it may be started much later."""

    def __init__(self, load: Callable[[], Answerer]) -> None:
        self.tokens_computed = 0
        self._load, self._folder = load, os.getcwd()
        self._environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
        self._process: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=self._folder,
            env=self._environment,
            start_new_session=True,  # Ctrl-C is for the parent, which may want to finish what it has accepted
        )

    def load(self, warm: bool) -> dict[str, Any]:
        """Wait for the model, and give its identity."""
        return self._call(pickle.dumps((self._load, warm)))

    def answer(self, requests: list[Request]) -> list[Reply] | None:
        """None for requests that cannot leave this process."""
        try:
            message = pickle.dumps(requests)
        except pickle.PickleError, TypeError, AttributeError, RecursionError:
            return None
        replies, self.tokens_computed = self._call(message)
        return replies

    def kill(self) -> None:
        if self._process:
            self._process.kill()
            self._process.wait()

    def release(self) -> None:
        """For the thread that talks to the child, when it has done."""
        self.kill()
        if self._process:
            with suppress(OSError):
                self._process.__exit__(None, None, None)

    def _call(self, message: bytes) -> Any:
        assert self._process and self._process.stdin and self._process.stdout
        try:
            _send(self._process.stdin, message)
            result = pickle.loads(_receive(self._process.stdout))
        except OSError, EOFError:
            self.kill()
            raise Lost(f"its process ended with status {self._process.returncode}") from None
        if isinstance(result, str):
            raise Lost(result)
        return result


def _send(pipe: IO[bytes], message: bytes) -> None:
    pipe.write(len(message).to_bytes(_LENGTH_BYTES))
    pipe.write(message)
    pipe.flush()


def _receive(pipe: IO[bytes]) -> bytes:
    length = int.from_bytes(pipe.read(_LENGTH_BYTES))
    if not length or len(message := pipe.read(length)) < length:
        raise EOFError
    return message


def describe_error(error: Exception) -> str:
    """Only our own messages are passed on, since another may quote a transcript."""
    return str(error) if isinstance(error, MonitorError) else f"it failed with {type(error).__name__}"


def _serve() -> None:
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not enter the pipe
    tqdm.set_lock(threading.RLock())  # its own is a semaphore, which a killed child would leave behind with a warning
    messages: SimpleQueue[bytes] = SimpleQueue()

    def listen() -> None:
        with suppress(EOFError, OSError):
            while True:
                messages.put(_receive(incoming))
        os._exit(0)  # the parent is gone: free the card at once, even in mid-load

    threading.Thread(target=listen, daemon=True).start()
    try:
        load, warm = pickle.loads(messages.get())
        answerer = load()
        if warm and hasattr(answerer, "warm_up"):
            answerer.warm_up()
        _send(outgoing, pickle.dumps(answerer.identity))
        while True:
            replies = list(answerer.answer(pickle.loads(messages.get())))
            _send(outgoing, pickle.dumps((replies, getattr(answerer, "tokens_computed", 0))))
    except Exception as error:
        with suppress(OSError):
            _send(outgoing, pickle.dumps(describe_error(error)))
    os._exit(1)


if __name__ == "__main__":
    _serve()
