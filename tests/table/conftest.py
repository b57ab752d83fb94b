import pytest

from tests.simulator.curves import real_curve


@pytest.fixture(scope="module")
def remembered_arithmetic():
    """For tests that check the same honest proofs again and again."""
    with real_curve():
        yield
