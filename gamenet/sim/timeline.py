import heapq
from collections.abc import Callable
from itertools import count
from random import Random
from typing import Any

STEPS_AT_MOST = 3_000_000


class Violation(BaseException):
    """A promise has been broken. It is no `Exception`, which a core would take for a failure of a game's rules."""


class Timeline:
    """Fake time: what is to happen, in order, and the one source of chance."""

    def __init__(self, seed: int, trace: Callable[[str], None] | None) -> None:
        self.now = 0.0
        self.rng = Random(seed)
        self.trace = trace
        self._queue: list[tuple[float, int, Callable[..., object], tuple[Any, ...]]] = []
        self._order = count()

    def at(self, when: float, function: Callable[..., object], *arguments: Any) -> None:
        if (order := next(self._order)) > STEPS_AT_MOST:
            raise Violation("the run does not come to rest")
        heapq.heappush(self._queue, (max(when, self.now), order, function, arguments))

    def after(self, delay: float, function: Callable[..., object], *arguments: Any) -> None:
        self.at(self.now + delay, function, *arguments)

    def run(self, seconds: float, until: Callable[[], object] | None = None) -> bool:
        """Let time pass, and stop early, returning True, as soon as `until` holds."""
        end, queue = self.now + seconds, self._queue
        while not (until and until()):
            if not queue or queue[0][0] > end:
                self.now = end
                return False
            self.now, _, function, arguments = heapq.heappop(queue)
            function(*arguments)
        return True

    def note(self, text: str) -> None:
        if self.trace:
            self.trace(f"{self.now:8.4f}  {text}")
