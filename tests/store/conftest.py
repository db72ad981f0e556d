import pytest

from tests.store.samples import opened


@pytest.fixture
def archive(tmp_path):
    with opened(tmp_path / "data") as archive:
        yield archive


@pytest.fixture
def other(tmp_path):
    with opened(tmp_path / "other") as archive:
        yield archive
