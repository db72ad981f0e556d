"""Other people's game records and fixtures, which are kept beside the project and never copied into it."""

import os
from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared" / "data"


def missing(reason):
    """Skip a test whose needs this machine does not meet. CI has to meet them all."""
    if os.environ.get("CI") == "true":
        pytest.fail(reason)
    pytest.skip(reason)


def shared_data(name):
    path = SHARED / name
    if not path.exists():
        missing(f"needs ../shared/data/{name}")
    return path
