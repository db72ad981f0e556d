"""What a demonstration lets the page do to its own processes."""

from collections.abc import Mapping
from typing import Literal, Protocol


class Controls(Protocol):
    """The network panel's buttons. Each may raise `gamenet.Error`, whose message the page shows."""

    def servers(self) -> Mapping[str, Literal["running", "frozen", "dead"]]:
        """By candidate name. The page offers buttons for these and no others, and asks a few times a second."""

    async def kill(self, name: str) -> None: ...

    async def freeze(self, name: str) -> None: ...

    async def start(self, name: str) -> None:
        """Start a dead one, or thaw a frozen one."""

    async def cheat(self) -> None:
        """Have a bot forge its board in a failover."""
