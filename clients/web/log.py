"""What a member has heard: chat with the system's lines among it, and a timeline of each failover."""

import itertools
import time
from collections import deque
from dataclasses import dataclass
from typing import Literal

import gamenet

LINES = 500
FAILOVERS = 20

Tone = Literal["chat", "private", "system", "failover", "alert"]


@dataclass(frozen=True)
class Line:
    id: int
    time: float
    tone: Tone
    text: str
    sender: str | None = None
    to: str | None = None
    command: str | None = None
    """The one that was refused, if the text is the reason."""


@dataclass
class Handover:
    """The steps are in milliseconds since it was detected, and None until they are taken."""

    detected: float
    lost: str | None
    games: int
    authority: str | None = None
    term: int | None = None
    elected: float | None = None
    rebuilt: float | None = None
    resumed: float | None = None


class Log:
    def __init__(self, client: gamenet.Client) -> None:
        self._client = client
        self._ids = itertools.count(1)
        self._authority = client.authority
        self.lines: deque[Line] = deque(maxlen=LINES)
        self.failovers: deque[Handover] = deque(maxlen=FAILOVERS)

    def add(self, tone: Tone, text: str, **details: str | None) -> None:
        self.lines.append(Line(next(self._ids), time.time(), tone, text, **details))

    def hear(self, event: gamenet.Event) -> None:
        match event:
            case gamenet.Chat():
                self.add("private" if event.private else "chat", event.text, sender=event.sender, to=event.to)
            case gamenet.Failover(state="started"):
                self.failovers.append(Handover(time.time(), self._authority, len(self._client.positions)))
                self.add("failover", "The authority is gone, and a failover is under way. Play on: moves will wait.")
            case gamenet.Failover():
                self._took_over(event)
            case gamenet.Resumed() if self.failovers:
                self.failovers[-1].resumed = event.ms
            case gamenet.Rejected():
                self.add("alert", event.reason, command=event.command[:60])
            case gamenet.Declined():
                self.add("alert", f"Your challenge is off: {event.reason}")
            case gamenet.Notice():
                self.add("alert", event.text)
            case _ if text := _news(event):
                self.add("system", text)

    def _took_over(self, event: gamenet.Failover) -> None:
        self._authority = event.authority
        self.add("failover", f"{event.authority} took over in {event.ms or 0:,.0f} ms (term {event.term}).")
        if self.failovers:
            last = self.failovers[-1]
            last.authority, last.term = event.authority, event.term
            last.elected, last.rebuilt = event.elected_ms, event.ms


def _news(event: gamenet.Event) -> str | None:
    match event:
        case gamenet.Welcome():
            return f"Welcome. You are {event.nick}."
        case gamenet.Joined():
            return f"{event.nick} joined."
        case gamenet.Away():
            return f"{event.nick} is away."
        case gamenet.Back():
            return f"{event.nick} is back."
        case gamenet.Exited():
            return f"{event.nick} left."
        case gamenet.Withdrawn():
            return f"A challenge to you is off: {event.reason}"
        case gamenet.DrawOffered():
            return f"{event.by} offers a draw."
        case gamenet.Adjourned():
            return f"Game {event.game} is adjourned: {event.reason}"
        case gamenet.Ended():
            verdict = f"{' and '.join(event.winners)} won" if event.winners else "drawn"
            return f"{' v '.join(event.players)}: {verdict} ({event.reason})."
        case gamenet.Cancelled():
            return f"{' v '.join(event.players)} was cancelled: {event.reason}."
        case gamenet.TournamentNews(tournament=tournament):
            winners = " and ".join(row.nick for row in tournament.standings if row.rank == 1)
            return {
                "created": f"{tournament.organiser} created the tournament {tournament.name}.",
                "round": f"{tournament.name}: round {tournament.round} has begun.",
                "finished": f"{tournament.name} is over, won by {winners}.",
                "cancelled": f"{tournament.name} was cancelled.",
            }[event.news]
    return None
