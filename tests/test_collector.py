import gc

import pytest

from monitor.collector import making_no_garbage


@pytest.fixture(autouse=True)
def thawed():
    gc.unfreeze()  # a server in an earlier test may have frozen it
    yield
    gc.unfreeze()


def test_what_an_import_made_is_old_at_once_and_can_still_be_collected():
    with making_no_garbage():
        made = [[] for _ in range(5000)]
        assert not gc.isenabled()
    assert gc.isenabled() and not gc.get_freeze_count() and gc.get_count()[1] == 0
    assert any(one is made for one in gc.get_objects(2))


def test_a_callers_own_freeze_stays():
    gc.freeze()
    with making_no_garbage():
        pass
    assert gc.isenabled() and gc.get_freeze_count() > 5000
