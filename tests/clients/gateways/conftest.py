from contextlib import ExitStack

import pytest


@pytest.fixture
def gateway(network):
    """Starts `gamenet gateway KIND` on a free port, which is then its `port`."""

    async def start(kind, *flags, listen="127.0.0.1:0"):
        process = await network.spawn("gateway", kind, "--listen", listen, *flags)
        process.port = int((await process.logged(r"listening on \S+:(\d+)"))[1])
        return process

    return start


@pytest.fixture
async def closing():
    """Takes a socket or a stream, and closes it after the test."""
    with ExitStack() as stack:
        yield lambda thing: stack.callback(thing.close) and thing
