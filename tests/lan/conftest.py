import functools
import os
import shutil
import subprocess

import pytest

from tests.lan.hosts import Lan


@pytest.fixture
def require():
    """Skips the test if something is missing, except in CI, which must have it."""

    def require(condition, reason):
        if not condition:
            (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)

    return require


@functools.cache
def can_make_namespaces():
    if not all(map(shutil.which, ("unshare", "nsenter", "ip", "nft"))):
        return False
    return subprocess.run(["unshare", "-num", "true"], capture_output=True).returncode == 0


@pytest.fixture
async def lan(network, require):
    require(can_make_namespaces(), "network namespaces need Linux, root, iproute2 and nftables")
    return await Lan(network).open()
