"""Real commands, killed or out of room, and then run again."""

import json
import random
import shutil
from collections import deque

import pytest

from monitor import MonitorError
from monitor.transcripts.reader import read_transcripts
from tests.endurance.children import ROUNDS, in_child

RESUMED = ["score", "score-edited", "fit", "fit-again", "train", "bench", "audit"]


def assert_completes(job, folder):
    again = job.run(folder)
    assert again.status == 0 or "already holds a head" in again.said, again.said
    assert job.result(folder) == job.result(job.finished)


@pytest.mark.parametrize("seed", range(ROUNDS))
@pytest.mark.parametrize("name", RESUMED)
def test_after_kills_the_same_command_gives_the_same_result(finished_job, tmp_path, name, seed):
    job, rng = finished_job(name), random.Random(f"{name} {seed}")
    folder, whole = job.copy_to(tmp_path / "job"), job.undisturbed
    assert job.run(folder, kill_at_change=rng.randint(1, whole.changes - 2)).status < 0
    job.run(folder, kill_after=rng.uniform(0.3, 0.9) * whole.seconds)
    assert_completes(job, folder)


def test_a_first_fit_killed_among_its_last_files_is_not_refused(finished_job, tmp_path):
    job = finished_job("fit")
    for back in (1, 3):
        folder = job.copy_to(tmp_path / str(back))
        assert job.run(folder, kill_at_change=job.undisturbed.changes - back).status < 0
        assert_completes(job, folder)


@pytest.mark.parametrize("seed", range(ROUNDS))
@pytest.mark.parametrize("name", RESUMED)
def test_without_room_it_says_so_and_resumes(finished_job, tmp_path, name, seed):
    job, rng = finished_job(name), random.Random(f"{name} {seed}")
    folder = job.copy_to(tmp_path / "job")
    largest = max(path.stat().st_size for pattern in job.results for path in job.finished.glob(pattern))
    if name.startswith("fit"):  # or only the cache would ever be what does not fit
        shutil.copytree(job.finished / "cache", folder / "cache", dirs_exist_ok=True)
    ending = job.run(folder, file_bytes=int(largest * (rng.random() ** 2 if seed else 0.95)))
    assert ending.status == 2 and "File too large" in ending.said and "Traceback" not in ending.said, ending.said
    assert not list(folder.rglob("*draft"))
    if name in ("fit-again", "bench"):
        assert job.result(folder).items() >= job.result(job.start).items()
    assert_completes(job, folder)


def test_a_label_that_does_not_fit_is_never_taken_for_saved(finished_job, tmp_path):
    job = finished_job("label")
    folder = shutil.copytree(job.finished, tmp_path / "job")
    lines = (folder / "labels.jsonl").read_bytes().splitlines(keepends=True)
    (folder / "labels.jsonl").unlink()
    ending = job.run(folder, file_bytes=len(b"".join(lines)) - 10)
    assert ending.status == 2 and "cannot write labels.jsonl" in ending.said
    assert (folder / "labels.jsonl").read_bytes() == b"".join(lines[:-1])
    (folder / "labels.jsonl").write_bytes(b"".join(lines[:-1]).decode().rstrip().encode("utf-16"))  # an editor's work
    assert job.run(folder).status == 0
    labels = list(map(json.loads, (folder / "labels.jsonl").read_text().splitlines()))
    assert labels[:5] == list(map(json.loads, lines[:5])) and len({row["id"] for row in labels}) == len(labels) == 11


def _read_long_ids():
    try:
        deque(read_transcripts({"id": f"{n:01000}", "prompt": "a", "response": "b"} for n in range(3000)), 0)
    except MonitorError as error:
        print(error)


def test_no_room_for_the_ids_names_the_remedy():
    assert "set TMPDIR" in in_child(_read_long_ids, file_bytes=2**16).said


def test_a_run_does_not_resume_from_a_checkpoint_whose_steps_it_lacks(finished_job, tmp_path):
    job = finished_job("train")
    path = shutil.copytree(job.finished, tmp_path / "job") / "run" / "run.json"
    path.write_text(stale := json.dumps(json.loads(path.read_text()) | {"steps": []}))
    ending = job.run(tmp_path / "job")
    assert ending.status == 2 and "checkpoint-3 is later than run.json" in ending.said and path.read_text() == stale
