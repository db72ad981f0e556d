"""Finding a network: its public key, and addresses to try, now and whenever there is no authority."""

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from typing import NamedTuple

from gamenet.net.addresses import Address, Invite
from gamenet.net.errors import Error
from gamenet.net.home import Home
from gamenet.protocol.tickets import NetworkKey


class Located(NamedTuple):
    key: bytes
    addresses: Callable[[], Sequence[str]]
    """Where to look first."""
    more: Callable[[], Sequence[str]]
    """Where else to look during an outage."""
    local: bool
    """Whether all of it is on this machine, so that nothing need listen beyond loopback."""

    def unreachable(self, refused: set[str]) -> Error:
        if refused:
            return Error(
                f"the server at {min(refused)} has a different network key, or is not GameNet: "
                "join with the invite that `gamenet invite` prints there"
            )
        if addresses := self.addresses():
            return Error(f"no authority answers at {', '.join(addresses)}: check the address, or start `gamenet serve`")
        return Error("no server is running on this machine: start `gamenet serve`, or give --server")


@asynccontextmanager
async def locate(home: Home, servers: Sequence[str], *, lan: bool = False) -> AsyncIterator[Located]:
    invite = Invite.parse(servers)
    own = NetworkKey(home.network_secret()).curve.public if invite.key is None or home.key_file.exists() else None
    key = invite.key or own
    assert key

    def running_here() -> list[str]:
        return [candidate.address for candidate in home.running()] if key == own else []

    local = all(Address.parse(address).loopback for address in invite.addresses or running_here())
    yield Located(key, lambda: invite.addresses or running_here(), running_here, local)
