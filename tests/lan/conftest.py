import pytest

from tests.lan.network import Lan, why_unavailable


@pytest.fixture
def lan(require, tmp_path):
    require(why_unavailable())
    lan = Lan(tmp_path)
    yield lan
    lan.close()
