"""`gamenet demo`: real servers in a temporary home, bots playing on them, and a ledger that holds them to the promises.

A `Stage` is all of that. The story kills its servers by itself; in the browser, the user does.
"""

import asyncio
import signal
from collections.abc import Awaitable, Callable
from contextlib import suppress

from clients.demo.ledger import Ledger
from clients.demo.stage import Broken, Stage, set_stage

__all__ = ["Interrupted", "demonstrate"]


class Interrupted(Exception):
    """A signal came before the end."""


async def demonstrate(*, headless: bool, seconds: float | None, say: Callable[[str], None]) -> Ledger:
    """Run the demonstration, and return what it found. Every process that it started has ended by then."""
    ledger = Ledger(say)
    task = asyncio.current_task()
    assert task
    loop = asyncio.get_running_loop()
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), lambda *_: loop.call_soon_threadsafe(task.cancel))
    try:
        with suppress(Broken):
            async with set_stage(ledger, say) as stage:
                await _script(headless)(stage, seconds)
                await stage.audit()
    except asyncio.CancelledError:
        raise Interrupted from None
    return ledger


def _script(headless: bool) -> Callable[[Stage, float | None], Awaitable[None]]:
    if headless:
        from clients.demo.story import tell_story

        return tell_story
    from clients.demo.panel import hand_over  # Only this one needs the web server's libraries.

    return hand_over
