"""Two Ray nodes, each in a network namespace with no route out. As root, on Linux with iproute2 and bubblewrap:

TWO_NODES=1 pytest tests/scale/test_two_nodes.py
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from monitor import Monitor
from tests.scale.copies import QUESTIONS, assert_same_records, chats, save_head

pytestmark = pytest.mark.skipif(not os.environ.get("TWO_NODES"), reason="takes minutes and root; set TWO_NODES=1")

ROWS = 3000
ADDRESSES = {"head": "10.77.0.1", "worker": "10.77.0.2"}
PROGRAMS = Path(sys.executable).parent


class Network:
    """The worker's node has a /tmp of its own, and cannot see the driver's folder."""

    def __init__(self, folder, model):
        self.folder, self.model, self.started = folder, model, []
        self.spaces = {node: f"monitor-{node}-{os.getpid()}" for node in ADDRESSES}
        (folder / "ray_bootstrap_config.yaml").write_text("{}")  # or Ray asks the clouds' metadata addresses
        self.environment = os.environ | {
            "HOME": str(folder),
            "RAY_TMPDIR": tempfile.mkdtemp(dir="/tmp"),  # short enough for the names of sockets
            "RAY_AUTH_TOKEN": os.urandom(32).hex(),
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_USAGE_STATS_REPORT_URL": "http://127.0.0.1:1",  # `ray start` reports that it will not report
            "RAY_worker_niceness": "0",
            "RAY_worker_register_timeout_seconds": "300",
            "RAY_raylet_start_wait_time_s": "300",
        }

    def ip(self, node, arguments):
        subprocess.run(["ip", "-n", self.spaces[node], *arguments.split()], check=True)

    def connect(self):
        for space in self.spaces.values():
            subprocess.run(["ip", "netns", "add", space], check=True)
        self.ip("head", f"link add wire type veth peer name wire netns {self.spaces['worker']}")
        for node, address in ADDRESSES.items():
            for step in (f"addr add {address}/24 dev wire", "link set lo up", "link set wire up"):
                self.ip(node, step)

    def run(self, node, *command, has_model=True, **options):
        if node == "worker":
            walls = ["--dev-bind", "/", "/", "--unshare-uts", "--hostname", node, "--chdir", "/"]
            walls += ["--unshare-pid", "--proc", "/proc", "--die-with-parent"]  # one kill ends the whole node
            walls += [
                "--tmpfs",
                "/dev/shm",
                "--bind",
                tempfile.mkdtemp(dir=self.folder),
                "/tmp",
                "--tmpfs",
                self.folder,
            ]
            walls += ["--ro-bind", self.model, self.model] if has_model else ["--tmpfs", self.model]
            command = ["bwrap", *walls, *command]
        command = ["ip", "netns", "exec", self.spaces[node], *command]
        self.started.append(subprocess.Popen(command, env=self.environment, text=True, **options))
        return self.started[-1]

    def start_node(self, node, cpus, **options):
        self.ip(node, "link set wire up")
        role = ["--head", "--include-dashboard=false"] if node == "head" else [f"--address={ADDRESSES['head']}:6379"]
        sizes = [f"--num-cpus={cpus}", "--num-gpus=0", "--object-store-memory=200000000"]
        log = self.folder / f"{node}-{len(self.started)}.log"
        with log.open("w") as file:
            command = [PROGRAMS / "ray", "start", "--block", f"--node-ip-address={ADDRESSES[node]}", *role, *sizes]
            process = self.run(node, "env", "PYTHONUNBUFFERED=1", *command, stdout=file, stderr=file, **options)
        wait_until(lambda: "Ray runtime started" in log.read_text(), process)
        return process

    def score(self, *options):
        command = [PROGRAMS / "monitor", "score", "chats.jsonl", "--ray", "--model", self.model]
        command += ["--head", "head", "--questions", "battery.json", "--dtype", "float32", *options]
        address = f"RAY_ADDRESS={ADDRESSES['head']}:6379"
        with Path("ray.jsonl").open("w") as records, Path("driver.log").open("w") as log:
            return self.run("head", "env", address, *command, stdout=records, stderr=log)

    def pull_plug(self, process):
        """The link goes first, so that the head gets no word of it."""
        self.ip("worker", "link set wire down")
        process.kill()
        process.wait()

    def close(self):
        for process in self.started:
            with suppress(psutil.Error):
                for child in psutil.Process(process.pid).children(recursive=True) if process.poll() is None else ():
                    with suppress(psutil.Error):
                        child.kill()
            process.kill()
            process.wait()
        shutil.move(self.environment["RAY_TMPDIR"], self.folder / "head-logs")
        for space in self.spaces.values():
            subprocess.run(["ip", "netns", "delete", space])


def wait_until(condition, process):
    deadline = time.monotonic() + 600
    while not condition():
        assert process.poll() is None and time.monotonic() < deadline, f"see the logs in {Path.cwd()}"
        time.sleep(0.2)


def written():
    return Path("ray.jsonl").read_bytes().count(b"\n")


@pytest.fixture
def network(tiny_model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("battery.json").write_text(json.dumps({"questions": {"q": QUESTIONS["q"].to_wire()}}))
    Path("chats.jsonl").write_text("".join(json.dumps(row) + "\n" for row in chats(ROWS)))
    save_head(Path("head"), tiny_model, QUESTIONS["q"])
    network = Network(tmp_path, tiny_model)
    try:
        network.connect()
        yield network
    finally:
        network.close()


@pytest.mark.parametrize("head_cpus", [1, 0], ids=["the head goes on alone", "a new node takes over"])
def test_a_lost_node_costs_no_row(network, head_cpus):
    network.start_node("head", head_cpus)
    node = network.start_node("worker", 1)
    driver = network.score()
    # Every node but the first to answer is announced.
    wait_until(lambda: written() > 100 and Path("driver.log").read_text().count("has joined") == head_cpus, driver)
    network.pull_plug(node)
    assert written() < ROWS - 500
    if not head_cpus:
        network.start_node("worker", 1)
    assert driver.wait(900) == 0, Path("driver.log").read_text()
    local = Monitor(network.model, head="head", questions="battery.json", dtype="float32", device="cpu")
    local.score_to("chats.jsonl", "local.jsonl")
    assert_same_records("ray.jsonl", "local.jsonl")


def test_a_node_without_the_model_is_named(network):
    network.start_node("head", 0)
    network.start_node("worker", 1, has_model=False)
    assert network.score().wait(600) == 2 and not written()
    assert "the Ray worker on worker could not start" in Path("driver.log").read_text()
