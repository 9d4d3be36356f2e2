import runpy
from pathlib import Path

import pytest

from monitor.hooks import backend
from tests.fakes import KeywordAnswerer
from tests.serving.conftest import serve  # noqa: F401


@pytest.fixture
def answerer():
    return KeywordAnswerer()


@pytest.fixture(autouse=True)
def nothing_loaded(monkeypatch):
    monkeypatch.setattr(backend, "_shared", {})


@pytest.fixture
def default_model(monkeypatch, answerer):
    """Stands in for whatever a hook would load, so that an example runs as written."""
    monkeypatch.delenv("MONITOR_SERVER", raising=False)
    monkeypatch.setattr(backend, "_load", lambda source: answerer)
    return answerer


@pytest.fixture
def examples():
    return Path(__file__).parents[2] / "examples"


@pytest.fixture
def run_example(examples, default_model, capsys):
    def run(name):
        runpy.run_path(str(examples / name), run_name="__main__")
        return capsys.readouterr().out

    return run
