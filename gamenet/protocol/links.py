"""How a core meets the world. A shell feeds it what happens on its links, and carries out the effects that it drains.

A link delivers in order. When it breaks it may lose what was in flight, and the core is told, though perhaps late.
"""

from collections.abc import Sequence
from typing import NamedTuple, Protocol, TypeAlias

from gamenet.protocol.messages import Message


class Endpoint(NamedTuple):
    """A link that we dialled. It reconnects by itself, and opens only if the far end holds the key."""

    address: str
    key: bytes


class Caller(NamedTuple):
    """A link that someone opened to us. Its key is proven."""

    id: bytes
    key: bytes
    host: str


Link: TypeAlias = Endpoint | Caller


class Send(NamedTuple):
    links: Sequence[Link]
    message: Message


class Dial(NamedTuple):
    """Connect, afresh if there is a connection already."""

    endpoint: Endpoint


class HangUp(NamedTuple):
    endpoint: Endpoint


class Effects(list[object]):
    """What a core wants done, in order."""

    def send(self, link: Link, message: Message) -> None:
        self.append(Send((link,), message))

    def send_all(self, links: Sequence[Link], message: Message) -> None:
        if links:
            self.append(Send(links, message))

    def take(self) -> list[object]:
        taken = self[:]
        self.clear()
        return taken


class Core(Protocol):
    """Time is in seconds, never runs backwards, and is close to Unix time."""

    def opened(self, endpoint: Endpoint, now: float) -> None: ...
    def closed(self, link: Link, now: float) -> None: ...
    def receive(self, sender: Link, message: Message, now: float) -> None: ...
    def tick(self, now: float) -> None: ...
    def next_deadline(self) -> float: ...
    def drain(self) -> list[object]: ...
