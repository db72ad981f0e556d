import re
import socket

import pytest
from typer.testing import CliRunner

from clients.cli import application


@pytest.mark.parametrize(
    ("line", "shown"),
    [("--version", r"^gamenet \d+\.\d+"), ("-h", "simulate"), ("gateway maze -h", "sign-up"), ("simulate -h", "100")],
)
def test_help_and_version(line, shown):
    result = CliRunner().invoke(application(), line.split())
    assert result.exit_code == 0
    assert re.search(shown, result.stdout)


@pytest.mark.parametrize("command", ["play --no-browser", "gateway battleship"])
async def test_a_busy_port_is_named_once(network, command):
    await network.serve()
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        process = await network.spawn(*command.split(), "--listen", f"127.0.0.1:{port}")
        assert await process.exited() == 1
    assert process.log[-1].startswith(f"gamenet: cannot listen on 127.0.0.1:{port}: Address already in use; ")
    assert process.log[-1].count(str(port)) == 1
