import pytest

pytest.register_assert_rewrite("tests.lan.network", "tests.lan.players")

from tests.lan.network import Lan, why_unavailable  # noqa: E402


@pytest.fixture
def lan(require, tmp_path):
    require(why_unavailable())
    lan = Lan(tmp_path)
    yield lan
    lan.close()
