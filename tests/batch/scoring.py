from monitor.batch.resume import peek, score_new, state_digests
from monitor.batch.scorefile import ScoreFile


def score_into(output, answerer, battery, rows, *, reading=None, input_names=(), overwrite=False):
    """A job's steps as a generator, so that a test can stop it between any two rows."""
    with ScoreFile(output, overwrite) as file:
        opening, rows = peek(rows)
        file.check_input(list(input_names), state_digests(opening))
        yield from score_new(answerer, battery, rows, reading or {}, file, input_names)
