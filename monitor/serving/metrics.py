"""Prometheus metrics. No label holds anything that a client wrote."""

from collections.abc import Iterator

from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from monitor.serving.batching import Batcher

_SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 180)


class Metrics(Collector):
    def __init__(self, batcher: Batcher) -> None:
        self._batcher, self._registry = batcher, CollectorRegistry()
        self._requests = Counter("monitor_requests", "HTTP requests.", ["route", "status"], registry=self._registry)
        self._seconds = Histogram(
            "monitor_request_seconds", "Time to answer.", ["route"], buckets=_SECONDS, registry=self._registry
        )
        ProcessCollector(registry=self._registry)
        self._registry.register(self)

    def count(self, route: str, status: int, seconds: float) -> None:
        self._requests.labels(route, status).inc()
        if status == 200:  # refusals are quick, and would make an overloaded server look fast
            self._seconds.labels(route).observe(seconds)

    def render(self) -> bytes:
        return generate_latest(self._registry)

    def collect(self) -> Iterator[Metric]:
        batcher = self._batcher
        yield GaugeMetricFamily("monitor_queued_tokens", "Estimated tokens waiting or in hand.", batcher.queued_tokens)
        yield GaugeMetricFamily("monitor_queue_limit_tokens", "Where refusals begin.", batcher.queue_tokens)
        yield CounterMetricFamily("monitor_batches", "Calls to the model.", batcher.batches)
        yield CounterMetricFamily("monitor_states", "States that got a reply.", batcher.answered)
        yield CounterMetricFamily("monitor_failed_states", "States whose reply was an error.", batcher.failed)
        yield CounterMetricFamily("monitor_dropped_states", "States whose client left first.", batcher.dropped)
        yield CounterMetricFamily("monitor_busy_seconds", "Time spent answering.", batcher.busy_seconds)
        if (tokens := getattr(batcher.answerer, "tokens_computed", None)) is not None:
            yield CounterMetricFamily("monitor_tokens_computed", "Tokens run through the model.", tokens)
