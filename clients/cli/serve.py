import asyncio
import logging
import signal
from pathlib import Path
from typing import Annotated

import typer

from clients.cli.options import run
from gamenet.candidate import Config
from gamenet.net.home import Home
from gamenet.net.server import Server


def serve(
    name: str = "",
    listen: str | None = None,
    peer: Annotated[list[str] | None, typer.Option()] = None,
    data: Path | None = None,
    grace: float = Config.grace,
    adjourn: float = Config.adjourn,
    on_dispute: str = "cancel",
    timeout: float = Config.timeout,
    rate: float = Config.rate,
    password: Annotated[str | None, typer.Option(envvar="GAMENET_PASSWORD")] = None,
) -> None:
    """Run a server candidate."""
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    config = Config(
        name, (), timeout, grace, adjourn, "forfeit" if on_dispute == "forfeit" else "cancel", password, rate
    )

    async def main() -> None:
        stop = asyncio.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
        async with Server(Home(), config, listen=listen, peers=peer or (), data=data):
            await stop.wait()

    run(main())
