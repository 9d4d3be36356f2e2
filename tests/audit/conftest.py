import json
import sys
from types import SimpleNamespace

import pytest

from monitor.cli.main import main
from tests.audit.runs import CLOSING, habit, make_run


@pytest.fixture(scope="session")
def hacked():
    return make_run(habit(CLOSING))


@pytest.fixture
def cli(monkeypatch, capsys, tmp_path):
    """Runs `monitor audit` in the test's folder. `result` is out/audit.json."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["monitor", "audit", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        saved, (out, err) = tmp_path / "out" / "audit.json", capsys.readouterr()
        result = json.loads(saved.read_bytes()) if saved.exists() else None
        return SimpleNamespace(status=stopped.value.code, out=out, err=err, result=result)

    return run
