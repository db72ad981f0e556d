"""Events as JSON lines. Scripts rely on these names: add to them, but rename and remove nothing."""

import json
from dataclasses import asdict

import gamenet
from clients.shell.games import legal_moves
from clients.shell.session import Answer

_AS_THEY_ARE: dict[type[gamenet.Event], str] = {
    gamenet.Welcome: "welcome",
    gamenet.Joined: "joined",
    gamenet.Away: "away",
    gamenet.Back: "back",
    gamenet.Exited: "exited",
    gamenet.Declined: "declined",
    gamenet.Withdrawn: "withdrawn",
    gamenet.Started: "started",
    gamenet.DrawOffered: "draw_offered",
    gamenet.Adjourned: "adjourned",
    gamenet.Ended: "ended",
    gamenet.Cancelled: "cancelled",
    gamenet.Failover: "failover",
    gamenet.Resumed: "resumed",
    gamenet.Notice: "notice",
}


class JsonOutput:
    def show(self, event: gamenet.Event) -> None:
        if fields := fields_of(event):
            print(json.dumps(fields, default=str), flush=True)

    def ring(self) -> None:
        """A script has no ears."""


def tournament_fields(tournament: gamenet.Tournament) -> dict[str, object]:
    names = ("name", "kind", "organiser", "system", "openings", "options", "state", "round", "rounds", "entrants")
    return {"tournament": tournament.id, **_pick(tournament, *names)}


def fields_of(event: gamenet.Event) -> dict[str, object] | None:
    match event:
        case Answer():
            return {"event": event.event, **event.fields}
        case gamenet.Position():
            return {
                "event": "position",
                **_pick(event, "game", "seq", "players", "turn", "board", "kind", "seat", "pending"),
                "move": event.moves[-1][1] if event.moves else None,
                "legal": legal_moves(event),
                "clocks": [round(seconds, 3) for seconds in event.clocks],
            }
        case gamenet.Chat():
            return {"event": "chat", "from": event.sender, **_pick(event, "text", "private", "to")}
        case gamenet.Challenged():
            return {
                "event": "challenge",
                "from": event.challenger,
                **_pick(event, "kind", "game", "players", "options"),
            }
        case gamenet.Rejected():
            return {"event": "rejected", **_pick(event, "command", "reason")}
        case gamenet.TournamentNews(tournament=tournament):
            return {
                "event": "tournament",
                "news": event.news,
                **tournament_fields(tournament),
                "pairings": [asdict(each) for each in tournament.pairings if each.round == tournament.round],
                "standings": [asdict(each) for each in tournament.standings],
            }
    if name := _AS_THEY_ARE.get(type(event)):
        return {"event": name, **{field: value for field, value in vars(event).items() if value is not None}}
    return None


def _pick(source: object, *names: str) -> dict[str, object]:
    return {name: getattr(source, name) for name in names}
