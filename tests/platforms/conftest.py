from tests.lan.conftest import lan  # noqa: F401
