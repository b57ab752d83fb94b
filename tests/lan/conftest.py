import os

import pytest

pytest.register_assert_rewrite("tests.lan.network", "tests.lan.players")

from tests.lan.network import Lan, why_unavailable  # noqa: E402


@pytest.fixture(scope="session")
def require():
    """Skip for a reason, if there is one. In CI, a skip would hide that nothing was tested."""

    def unless(reason):
        if reason:
            (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)

    return unless


@pytest.fixture
def lan(require, tmp_path):
    require(why_unavailable())
    lan = Lan(tmp_path)
    yield lan
    lan.close()
