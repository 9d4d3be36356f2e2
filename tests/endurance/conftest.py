import sys
from functools import cache

import pytest

collect_ignore_glob = [] if sys.platform == "linux" else ["test_*"]  # they fork, and set Linux's limits


@pytest.fixture(scope="session")
def finished_job(tiny_model, tmp_path_factory):
    """By name, run once."""
    from tests.endurance.jobs import make_jobs

    folder = tmp_path_factory.mktemp("jobs")
    jobs = make_jobs(tiny_model, folder)
    return cache(lambda name: jobs[name].prepare(folder / name))
