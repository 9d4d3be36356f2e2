"""Join a Ray cluster or start a private one, and decide what each worker gets of it."""

import logging
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import dataclass
from importlib.util import find_spec
from ipaddress import ip_address
from unittest import mock

from monitor.engine.recipe import option_word
from monitor.errors import MonitorError

log = logging.getLogger("monitor")

_CORES_PER_WORKER = 4
_TESTED_RAY = "2.61"
_PRIVATE_ENVIRONMENT = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_USAGE_STATS_ENABLED": "0"}


@dataclass(frozen=True)
class Plan:
    workers: int
    device: str
    cores: float  # for each worker

    @property
    def gpus(self) -> int:
        return int(self.device == "cuda")

    def __str__(self) -> str:
        each = "a GPU" if self.gpus else f"{self.cores:g} CPU{'s' * (self.cores != 1)}"
        return f"{self.workers} Ray worker{'s' * (self.workers != 1)} with {each} each"


def check_options(device: str | None, workers: int | None) -> str:
    """The kind of device that was asked for."""
    kind = option_word(device)
    if kind not in ("auto", "cpu", "cuda"):
        raise MonitorError(f"with --ray, Ray chooses each worker's card, so --device is cpu or cuda, not {device!r}")
    if workers is not None and workers < 1:
        raise MonitorError(f"--ray-workers is a number of workers, 1 or more, not {workers}")
    if not find_spec("ray"):
        raise MonitorError("--ray needs Ray; run `pip install '.[ray]'` in a clone, here and on every node")
    return kind


def plan_workers(nodes: Sequence[Mapping[str, float]], kind: str, workers: int | None) -> Plan:
    """From each node's resources. More workers than fit now may be asked for, since a cluster can grow."""
    gpus = sum(int(node.get("GPU", 0)) for node in nodes)
    if kind == "cuda" or (kind == "auto" and gpus):
        if not (workers or gpus):
            raise MonitorError("the Ray cluster has no GPU; leave out --device, or give --ray-workers if it scales up")
        return Plan(workers or gpus, "cuda", 0)
    cores = [int(node["CPU"]) for node in nodes if node.get("CPU", 0) >= 1]
    if not (workers or cores):
        raise MonitorError("the Ray cluster has no CPU for a worker; add a node, or give --ray-workers if it scales up")
    each = min([_CORES_PER_WORKER, *cores])
    while workers and cores and each > 1 and sum(count // each for count in cores) < workers:
        each -= 1
    return Plan(workers or sum(count // each for count in cores), "cpu", each)


@contextmanager
def connected() -> Iterator[None]:
    """Use the caller's connection, or else the cluster in RAY_ADDRESS, or else a new one on this machine alone."""
    address = os.environ.get("RAY_ADDRESS") or "local"
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    import ray

    if ray.is_initialized():
        yield
        return
    if "://" in address:
        raise MonitorError("Ray Data does not run through Ray Client; run this on a node, with RAY_ADDRESS=auto")
    with _private() if address == "local" else nullcontext():
        try:
            # Workers' output stays in Ray's logs, since standard output may be carrying records.
            ray.init(address, include_dashboard=False, log_to_driver=False, logging_level=logging.ERROR)
        except Exception as error:  # Ray raises the base class too
            failed = "start Ray on this machine" if address == "local" else f"join the Ray cluster at {address}"
            cause = str(error).rstrip(".")
            raise MonitorError(f"could not {failed}: {cause}; see RAY_ADDRESS and Ray's logs") from None
    try:
        yield
    finally:
        ray.shutdown()


@contextmanager
def _private() -> Iterator[None]:
    """Ray has no public setting for either of these, so a release in which they fail must not be started.

    On Linux it listens on every interface unless clusters are turned off. And even with no dashboard and no usage
    statistics, it starts the dashboard's process, which queries the metadata addresses of three clouds.
    """
    import ray

    with ExitStack() as patches:
        patches.enter_context(mock.patch.dict(os.environ, _PRIVATE_ENVIRONMENT))
        try:
            patches.enter_context(mock.patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False))
            patches.enter_context(mock.patch("ray._private.node.Node.start_api_server"))
            confined = ip_address(ray.util.get_node_ip_address()).is_loopback
        except ImportError, AttributeError, ValueError:
            confined = False
        if not confined:
            raise MonitorError(
                f"Ray {ray.__version__} cannot be kept off the network, so it was not started; "
                f"run `pip install 'ray[data]=={_TESTED_RAY}.*'`, or start a cluster yourself and set RAY_ADDRESS"
            )
        log.info("Starting Ray on this machine alone; set RAY_ADDRESS to use a cluster")
        yield
