"""Editors, mocks and trainers read signatures, which fails on a name that is imported only for type checking."""

import inspect

import pytest

from monitor import Monitor, Record
from monitor.hooks.trl import MonitorCallback, RiskPenalty
from monitor.records import Records


@pytest.mark.parametrize("kind", [Monitor, Record, Records, RiskPenalty, MonitorCallback])
def test_public_signatures_can_be_read(kind):
    methods = dict(inspect.getmembers(kind, inspect.isfunction))
    public = [method for name, method in methods.items() if name.endswith("__") or not name.startswith("_")]
    assert any("self" in signature.parameters for signature in list(map(inspect.signature, public)))
