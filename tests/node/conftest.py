import pytest

from tests.node.evening import Evening


@pytest.fixture
async def evening(tmp_path, nursery):
    return Evening(tmp_path, nursery)
