"""Work one step ahead, so that reading and tokenizing overlap the forward pass."""

import threading
from collections.abc import Iterator
from concurrent.futures import Future, wait


class Ahead[T](Iterator[T]):
    """The same items, none of which is None. After `start`, another thread makes the next one."""

    def __init__(self, items: Iterator[T]) -> None:
        self._items = items
        self._next: Future[T | None] | None = None

    def __next__(self) -> T:
        started, self._next = self._next, None
        if (item := started.result() if started else next(self._items, None)) is None:
            raise StopIteration
        return item

    @property
    def is_ready(self) -> bool:
        """Whether there is a next item, to be had without waiting."""
        started = self._next
        return bool(started and started.done() and not started.exception() and started.result() is not None)

    def wait(self, seconds: float) -> bool:
        """Whether the other thread is done, by then at the latest."""
        return self._next is None or bool(wait([self._next], seconds).done)

    def start(self) -> None:
        if self._next is None:
            self._next = Future()
            # A daemon, since a read of stdin must not block Ctrl-C.
            threading.Thread(target=self._fetch, args=[self._next], daemon=True).start()

    def _fetch(self, future: Future[T | None]) -> None:
        try:
            future.set_result(next(self._items, None))
        except BaseException as error:
            future.set_exception(error)
