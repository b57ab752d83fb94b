"""What a test does when the machine lacks its tool."""

import os

import pytest

IN_CI = os.environ.get("CI") == "true"


def skip_outside_ci(reason):
    """In CI, a skip would hide that nothing was tested."""
    (pytest.fail if IN_CI else pytest.skip)(reason)
