"""A real Ray cluster, on this machine's loopback alone."""

import json
import os
import pickle
import shutil
import sys
from contextlib import closing
from ipaddress import ip_address
from itertools import islice
from pathlib import Path

import psutil
import pytest
from typer.testing import CliRunner

from monitor import Monitor, MonitorError
from monitor.cli.main import app
from monitor.cluster import answerer, worker
from monitor.cluster.answerer import Cluster
from monitor.cluster.connection import Plan, connected, plan_workers
from monitor.engine.recipe import Recipe
from tests.fakes import KeywordAnswerer
from tests.scale.copies import (
    QUESTIONS,
    Copy,
    Fake,
    answers,
    assert_same_records,
    chats,
    expected,
    read,
    requests,
    save_head,
)

MIXED = [{"CPU": 0}, {"CPU": 64, "GPU": 8}, {"CPU": 16, "GPU": 2}, {"CPU": 8}]


@pytest.mark.parametrize(
    ("nodes", "kind", "workers", "plan"),
    [
        (MIXED, "auto", None, Plan(10, "cuda", 0)),
        (MIXED, "auto", 3, Plan(3, "cuda", 0)),
        (MIXED, "cpu", None, Plan(22, "cpu", 4)),
        (MIXED, "cpu", 40, Plan(40, "cpu", 2)),
        ([{"CPU": 2}], "auto", None, Plan(1, "cpu", 2)),
        ([{"CPU": 2}], "cuda", 16, Plan(16, "cuda", 0)),
    ],
)
def test_a_worker_gets_a_gpu_where_there_are_any(nodes, kind, workers, plan):
    assert plan_workers(nodes, kind, workers) == plan


def test_what_cannot_work_is_refused_before_ray_starts(monkeypatch, tmp_path):
    monkeypatch.setattr(answerer, "connected", None)
    for nodes, kind in (([{"CPU": 8}], "cuda"), ([{}], "auto")):
        with pytest.raises(MonitorError, match="cluster has no"):
            plan_workers(nodes, kind, None)
    for options, message in (
        ({"device": "cuda:1"}, "cpu or cuda"),
        ({"ray": -1}, "1 or more"),
        ({"model": KeywordAnswerer()}, "no server or loaded model"),
        ({"head": tmp_path}, "has no head.json"),
    ):
        with pytest.raises(MonitorError, match=message):
            Monitor(**{"ray": True} | options)
    monkeypatch.setitem(sys.modules, "ray", None)
    with pytest.raises(MonitorError, match=r"pip install .*\[ray\]"):
        Monitor(ray=True)


@pytest.mark.parametrize(
    "change",
    [
        lambda patch: patch.delattr("ray._private.ray_constants.ENABLE_RAY_CLUSTER"),
        lambda patch: patch.delattr("ray._private.node.Node.start_api_server"),
        lambda patch: patch.delattr("ray._private.node.Node"),
        lambda patch: patch.setattr("ray.util.get_node_ip_address", lambda: "192.0.2.7"),
    ],
    ids=["no switch", "no method", "no class", "the switch does nothing"],
)
def test_a_ray_that_cannot_be_kept_private_is_never_started(monkeypatch, change):
    monkeypatch.delenv("RAY_ADDRESS", raising=False)
    monkeypatch.setattr("ray.is_initialized", lambda: False)
    monkeypatch.setattr("ray.init", lambda *_, **__: pytest.fail("Ray was started"))
    change(monkeypatch)
    with pytest.raises(MonitorError, match=r"kept off the network.*pip install.*RAY_ADDRESS"):
        Monitor(ray=True)
    assert "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER" not in os.environ


def test_a_worker_that_cannot_load_or_differs_ends_the_run(monkeypatch, tmp_path):
    monkeypatch.setattr(worker, "_beat", lambda mailbox: None)
    cluster = Cluster.__new__(Cluster)
    cluster._hosts, cluster.identity = {"first"}, Copy().identity
    cluster._pipeline = type("Done", (), {"wait": staticmethod(lambda outcome: outcome)})
    block = worker.as_block(0, pickle.dumps((worker.answer, list(requests(1)))))
    for load, message in (
        (lambda: Recipe(str(tmp_path)).load("cpu"), "could not start: could not load the model"),
        (lambda: Copy("another"), "has the model 'another' where the first had 'keyword'"),
        (lambda: Copy(fate="raise"), "failed with RuntimeError$"),
    ):
        [(_, outcome)] = worker.from_block(worker.Worker(load, None)(block))
        with pytest.raises(MonitorError, match=message):
            cluster._value(outcome)


def test_rays_own_failure_is_quoted_and_not_its_empty_cause():
    from ray.data.exceptions import SystemException

    from monitor.cluster.pipeline import _stopped

    error = RuntimeError("a traceback\nNo module named 'monitor'")
    error.__cause__ = SystemException()
    assert "RuntimeError (No module named 'monitor')" in _stopped(error)


def test_a_models_folder_is_found_from_the_drivers_and_never_sought_on_the_hub(monkeypatch, tmp_path):
    driver = tmp_path / "driver"
    (driver / "org/model").mkdir(parents=True)
    monkeypatch.chdir(driver)
    relative, absolute = (worker.Parcel.of(Fake(name)) for name in ("org/model", str(tmp_path)))
    monkeypatch.chdir(tmp_path)
    assert relative.load("cpu", 1) and Path.cwd() == driver
    monkeypatch.chdir(tmp_path)
    shutil.rmtree(driver)
    assert absolute.load("cpu", 1)
    with pytest.raises(MonitorError, match=r"no folder .*org/model; put the model"):
        relative.load("cpu", 1)


@pytest.fixture(scope="module")
def ray_processes(tmp_path_factory):
    """Starts Ray, and gives a function that lists its processes."""
    before = set(psutil.Process().children(recursive=True))
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("RAY_ADDRESS", raising=False)
        patch.setenv("RAY_AUTH_TOKEN", os.urandom(32).hex())
        patch.setenv("RAY_OVERRIDE_RESOURCES", json.dumps({"CPU": 2, "GPU": 0}))
        patch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
        patch.setenv("RAY_worker_niceness", "0")  # or a busy machine starves the workers
        patch.setenv("RAY_worker_register_timeout_seconds", "300")
        with connected():
            yield lambda: set(psutil.Process().children(recursive=True)) - before


def title(process):
    try:
        return " ".join(process.cmdline())
    except psutil.Error:
        return ""


def test_a_killed_worker_and_an_interrupted_driver_leave_a_local_runs_records(
    ray_processes, tiny_model, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    Path("model").symlink_to(tiny_model)
    Path("battery.json").write_text(json.dumps({"questions": {"q": QUESTIONS["q"].to_wire()}}))
    rows = chats(330)
    rows[40] = {"id": "bad"}
    options = {"head": save_head(Path("head"), tiny_model, QUESTIONS["q"]), "dtype": "float32"}
    Monitor("model", device="cpu", questions="battery.json", **options).score_to(rows, "local.jsonl")

    def without_the_head():
        shutil.move("head", "elsewhere")
        return connected()

    def troubled():
        for number, row in enumerate(rows):
            if number == 90:
                workers = [each for each in ray_processes() if title(each).startswith("ray::MapWorker")]
                assert len(workers) == 2
                max(workers, key=lambda each: each.cpu_times().user).kill()
            if number == 300:
                raise KeyboardInterrupt
            yield row

    monkeypatch.setattr(answerer, "connected", without_the_head)
    monkeypatch.setattr(answerer, "CHUNKS_AHEAD", 2)
    with Monitor("model", ray=2, questions="battery.json", **options) as monitor:
        with pytest.raises(KeyboardInterrupt):
            monitor.score_to(troubled(), "ray.jsonl")
        written = len(read("ray.jsonl"))
        summary = monitor.score_to(rows, "ray.jsonl")
        assert 90 < written < 300 and (summary.reused, summary.failed) == (written - 1, 1) and summary.risks["q"].weak

        alive = [each for each in ray_processes() if title(each)]
        listening = [c.laddr.ip for each in alive for c in each.net_connections() if c.status == psutil.CONN_LISTEN]
        assert listening and all(ip_address(ip.removeprefix("::ffff:")).is_loopback for ip in listening)
        assert not [each for each in alive if "dashboard.py" in title(each)]

    assert_same_records("ray.jsonl", "local.jsonl")


def test_pipelines_are_renewed_and_a_fatal_chunk_is_not_retried_for_ever(ray_processes, monkeypatch):
    from monitor.cluster import pipeline

    monkeypatch.setattr(answerer, "CHUNKS_PER_PIPELINE", 6)
    with closing(Cluster(Fake(), workers=1)) as cluster:
        first = cluster._pipeline
        assert answers(cluster.answer(requests(24))) == expected(24) and cluster._pipeline is not first
        monkeypatch.undo()
        monkeypatch.setattr(pipeline, "PATIENCE_SECONDS", 0.2)
        monkeypatch.setattr(pipeline, "RESTARTS", 1)
        with pytest.raises(MonitorError, match="keep dying"):
            list(cluster.answer(islice(requests(667), 666, None)))


def test_workers_that_cannot_be_placed_end_the_command(ray_processes, monkeypatch, tmp_path):
    from monitor.cluster import pipeline

    monkeypatch.setattr(pipeline, "PATIENCE_SECONDS", 0.2)
    monkeypatch.setattr(pipeline, "NO_WORKER_SECONDS", 0.5)
    (tmp_path / "chats.jsonl").write_text(json.dumps(chats(1)[0]))
    done = CliRunner().invoke(app, ["score", str(tmp_path / "chats.jsonl"), "--ray-workers", "4", "--device", "cuda"])
    assert isinstance(done.exception, MonitorError) and not done.stdout
    assert "placed none of 4 Ray workers with a GPU each" in str(done.exception)
