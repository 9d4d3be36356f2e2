"""Cut a stream of requests into shares for several copies of a model. Nothing here imports torch."""

from collections.abc import Iterable, Iterator

from monitor.answerer import Request
from monitor.transcripts.state import sections

MOST_PACKS = 8  # enough for an engine to tokenize most of a chunk while it runs the rest
SIBLING_PACKS = 32  # as far as an engine follows a run of siblings
_CHARACTERS_PER_TOKEN = 4
_QUESTION_CHARACTERS = 64
_OPENING_CHARACTERS = 256


def in_chunks(requests: Iterable[Request], pack_tokens: int, workers: int) -> Iterator[list[Request]]:
    """Chunks start small, so that a short job is shared too, and grow. Neighbours with one task stay together."""
    pack = pack_tokens * _CHARACTERS_PER_TOKEN
    chunk: list[Request] = []
    made, size, previous = 0, 0, None
    for request in requests:
        parts = sections(request.state)
        task = [part.body for part in parts if part.part == "task"] or [parts[0].body[:_OPENING_CHARACTERS]]
        packs = SIBLING_PACKS if task == previous else min(MOST_PACKS, 1 + made // (2 * workers))
        if size >= packs * pack:
            yield chunk
            chunk, made, size = [], made + 1, 0
        chunk.append(request)
        size += sum(len(part.body) for part in parts) + _QUESTION_CHARACTERS * max(1, len(request.questions))
        previous = task
    if chunk:
        yield chunk
