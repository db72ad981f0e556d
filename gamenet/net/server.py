"""A candidate as a process runs it: its socket, its entry in the home folder, and its log."""

import asyncio
import errno
import logging
import random
import string
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import count
from pathlib import Path

import zmq

from gamenet.candidate import Candidate, Config
from gamenet.candidate.effects import Consult, PairRound, Rebuilt, Recall, RoleChanged, Store, Trouble
from gamenet.net.addresses import FIRST_PORT, Address, Invite
from gamenet.net.disk import Disk
from gamenet.net.driver import Driver, now
from gamenet.net.errors import Error
from gamenet.net.home import Home, Running
from gamenet.net.pairing import Pairer
from gamenet.protocol.kinds import installed_rules
from gamenet.protocol.tickets import NetworkKey

log = logging.getLogger("gamenet")
PORTS_TRIED = 200


class Server:
    """Use it as `async with Server(...):`. Leaving the block hands over to the successor."""

    def __init__(
        self,
        home: Home,
        config: Config,
        *,
        listen: str | None = None,
        peers: Sequence[str] = (),
        data: Path | None = None,
    ) -> None:
        """`config.addresses` is filled in here, and `config.name` if it is empty."""
        self._home, self._config, self._data = home, config, data
        self._listen = Address.parse(listen) if listen else None
        self._peers = Invite.parse(peers).addresses
        self._stack = ExitStack()

    async def __aenter__(self) -> "Server":
        key = NetworkKey(self._home.network_secret())
        with ExitStack() as stack:
            self._driver = Driver(key.curve, key.curve.public, self._perform)
            stack.callback(self._driver.stop, 500)
            # One at a time, so that servers started together get different names and find each other.
            with self._home.lock("start"):
                running = self._home.running()
                self.address = self._bind()
                name = self._config.name or _free_name({candidate.name for candidate in running})
                stack.enter_context(self._home.register(Running(name, str(self.address))))
            config = replace(self._config, name=name, addresses=(str(self.address),))
            self.disk = disk = Disk(self._data or self._home.folder("data", name), key)
            stack.callback(disk.close)
            self.core = Candidate(config, key, installed_rules(), random.SystemRandom(), now(), disk.live, disk.highest)
            disk.start(self._driver, self.core)
            self._pairer = Pairer(self._driver, self.core)
            stack.callback(self._pairer.close)
            self._driver.start(self.core)
            for address in self._peers or [candidate.address for candidate in running]:
                self.learn(address)
            log.info("%s is listening on %s", name, self.address)
            self._stack = stack.pop_all()
        return self

    async def __aexit__(self, *exception: object) -> None:
        with self._stack:
            self._driver.call(self.core.leave)
            await asyncio.sleep(0.05)  # Closing at once could overtake those last messages.

    def learn(self, address: str) -> None:
        self._driver.call(lambda now: self.core.learn(address, now))

    def _bind(self) -> Address:
        host = self._listen.host if self._listen else "127.0.0.1"
        for port in [self._listen.port] if self._listen else range(FIRST_PORT, FIRST_PORT + PORTS_TRIED):
            try:
                return Address(host, self._driver.sockets.listen(host, port))
            except zmq.ZMQError as error:
                if error.errno != errno.EADDRINUSE:
                    raise Error(f"cannot listen on {host}:{port}: {error.strerror}; check --listen") from None
        raise Error(f"{host}:{port} is in use: stop what is listening there, or choose another port with --listen")

    def _perform(self, effect: object) -> None:
        name = self.core.config.name
        if isinstance(effect, RoleChanged) and effect.term:
            self.disk.perform(effect.term)
        match effect:
            case Store() | Recall() | Consult():
                self.disk.perform(effect)
            case RoleChanged(True, _, term, cause) if term:
                log.info("%s is the authority for term %d (%s)", name, term.number, cause)
            case RoleChanged(False, authority, term, cause) if term:
                log.info("%s is a standby; %s is the authority for term %d", name, authority, term.number)
            case RoleChanged(cause=cause):
                log.info("%s has no authority: %s", name, cause)
            case Rebuilt(took):
                log.info(
                    "%s rebuilt term %d: %d players, %d games resumed, %d cancelled, %d adjourned, in %.1f ms",
                    *(name, took.term, took.players, took.resumed, took.cancelled, took.adjourned, took.ms),
                )
            case PairRound(record):
                self._pairer.pair(record)
            case Trouble(text):
                log.warning("%s", text)


def _free_name(taken: set[str]) -> str:
    names = (f"{letter}{round if round > 1 else ''}" for round in count(1) for letter in string.ascii_uppercase)
    return next(name for name in names if name not in taken)
