"""Keeps a warm link to every candidate, and follows the highest term that it can reach."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from gamenet.member.events import Changed, Failover
from gamenet.member.journal import save_term
from gamenet.protocol import limits
from gamenet.protocol.links import Dial, Effects, Endpoint, HangUp, Link
from gamenet.protocol.messages import Attached, CandidateInfo, Greeting, Hello, Message, Ping
from gamenet.protocol.records import Term

SEEK_EVERY = 0.3
PATIENCE = 2.0
"""In pulses: how long a candidate may leave a question unanswered before its link is started afresh."""


@dataclass
class Line:
    """What we know of the link to one address."""

    alive_at: float
    open: bool = False
    greeting: Greeting | None = None
    asked_at: float = math.inf


class Following:
    def __init__(
        self,
        network: bytes,
        password: str | None,
        floor: tuple[Term, bytes | None],
        effects: Effects,
        hand_in: Callable[[Term], None],
        detach: Callable[[], None],
    ) -> None:
        self._network, self._password, self._effects = network, password, effects
        self._hand_in, self._detach = hand_in, detach
        self.term, self._proof = floor
        self.link: Endpoint | None = None
        self.attached = False
        self.lost_at: float | None = None
        """When the latest failover began."""
        self._lines: dict[Endpoint, Line] = {}
        self._served = self._failing_over = False
        self.pulse = 1.0
        self._followed_at = self._next_at = 0.0

    @property
    def served(self) -> bool:
        """Whether this member has ever been attached."""
        return self._served

    @property
    def greeting(self) -> Greeting | None:
        return self._lines[self.link].greeting if self.link else None

    def candidates(self) -> tuple[CandidateInfo, ...]:
        if self.greeting:
            return self.greeting.candidates
        greetings = filter(None, (line.greeting for line in self._lines.values()))
        own = (info for greeting in greetings for info in greeting.candidates if info.name == greeting.name)
        return tuple(dict.fromkeys(own))

    def relays(self) -> list[Endpoint]:
        return sorted((link for link, line in self._lines.items() if line.greeting), key=lambda link: link != self.link)

    def accepts(self, sender: Link) -> bool:
        """Rule 1, fence: once a term has our package, nothing from a lower one may change what we hold."""
        return self.attached and sender == self.link

    def send(self, message: Message) -> None:
        if self.link:
            self._effects.send(self.link, message)

    def learn(self, address: str, now: float) -> None:
        endpoint = Endpoint(address, self._network)
        if endpoint in self._lines:
            return
        if len(self._lines) >= limits.ADDRESSES:
            stalest = min(self._lines, key=lambda link: (link == self.link, self._lines[link].alive_at))
            del self._lines[stalest]
            self._effects.append(HangUp(stalest))
        self._lines[endpoint] = Line(now)
        self._effects.append(Dial(endpoint))
        self._next_at = self._next_at or now + SEEK_EVERY

    def opened(self, link: Endpoint, now: float) -> None:
        self.closed(link, now)
        if link in self._lines:
            self._lines[link].open = True
            self.hello(link, now)

    def closed(self, link: Endpoint, now: float) -> None:
        if line := self._lines.get(link):
            self._lines[link] = Line(line.alive_at)
            if link == self.link:
                self._lose(now)
                self._choose(now)
            elif line.greeting and not self.link:
                self._effects.append(Changed())

    def heard(self, link: Endpoint, now: float) -> bool:
        """False for a leftover from a connection that has closed since."""
        line = self._lines.get(link)
        if line is None or not line.open:
            return False
        line.alive_at = now
        if self.attached or link != self.link:
            line.asked_at = math.inf
        return True

    def hello(self, link: Endpoint, now: float, *, seeking: bool = False) -> None:
        self._ask(link, Hello(self._proof, seeking, self._password), now)

    def greeted(self, link: Endpoint, greeting: Greeting, now: float) -> None:
        line = self._lines[link]
        news, line.greeting = greeting != line.greeting, greeting
        if link == self.link and greeting.term != self.term:
            self._lose(now)
        self._choose(now)
        if news:
            for candidate in greeting.candidates:
                for address in candidate.addresses:
                    self.learn(address, now)
            self._effects.append(Changed())

    def confirmed(self, attached: Attached, now: float) -> None:
        self.attached = self._served = True
        self.pulse, self._next_at = attached.pulse, now + attached.pulse
        if self.link:
            self._lines[self.link].asked_at = math.inf
        if self._failing_over and self.lost_at is not None and self.greeting:
            ms, elected_ms = (round((time - self.lost_at) * 1000, 1) for time in (now, self._followed_at))
            self._effects.append(Failover("done", self.greeting.name, self.term.number, ms, elected_ms))
        self._failing_over = False

    def detached(self, link: Endpoint, now: float) -> None:
        """The candidate has forgotten this link, or we have missed something: start again on it."""
        self.hello(link, now)
        if self.accepts(link):
            self.attached = False
            self._detach()
            self._hand_in(self.term)

    def next_deadline(self) -> float:
        return self._next_at or math.inf

    def tick(self, now: float) -> None:
        if now < self.next_deadline():
            return
        for link, line in list(self._lines.items()):
            if now >= line.asked_at + PATIENCE * self.pulse:
                self._effects.append(Dial(link))
                self.closed(link, now)
        self._next_at = now + (self.pulse if self.attached else SEEK_EVERY)
        if self.link and self.attached:
            self._ask(self.link, Ping(now), now)
        elif self.link is None:
            # An authority of a lower term opens a higher one when it is shown ours.
            for link, line in self._lines.items():
                if line.open:
                    self.hello(link, now, seeking=True)

    def _choose(self, now: float) -> None:
        reigning = [
            (line.greeting.term, link) for link, line in self._lines.items() if line.greeting and line.greeting.term
        ]
        if not reigning:
            return
        term, link = max(reigning)
        if term < self.term or (term == self.term and self.link):
            return
        if self.link:
            self._lose(now)
        line = self._lines[link]
        self.link, self.term, self._proof = link, term, line.greeting.proof if line.greeting else None
        self._followed_at = line.asked_at = now
        self._effects.append(save_term(term, self._proof))
        self._hand_in(term)

    def _lose(self, now: float) -> None:
        self.link, self.attached = None, False
        self._next_at = now + SEEK_EVERY
        self._detach()
        if self._served and not self._failing_over:
            self._failing_over, self.lost_at = True, now
            self._effects.append(Failover("started"))

    def _ask(self, link: Endpoint, message: Message, now: float) -> None:
        line = self._lines[link]
        line.asked_at = min(line.asked_at, now)
        self._effects.send(link, message)
