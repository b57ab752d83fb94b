import pytest

from tests.peer.evening import Evening
from tests.simulator.curves import toy_curve


@pytest.fixture
def evening():
    with toy_curve():
        yield Evening()
