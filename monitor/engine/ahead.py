"""Work one step ahead, so that reading and tokenizing overlap the forward pass."""

import threading
from collections.abc import Iterator
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")


def one_ahead(items: Iterator[T]) -> Iterator[T]:
    """While the caller works on an item, which is never None, another thread makes the next."""

    def fetch(future: "Future[T | None]") -> None:
        try:
            future.set_result(next(items, None))
        except BaseException as error:
            future.set_exception(error)

    item = next(items, None)
    while item is not None:
        future: Future[T | None] = Future()
        threading.Thread(target=fetch, args=[future], daemon=True).start()  # a read of stdin must not block Ctrl-C
        yield item
        item = future.result()
