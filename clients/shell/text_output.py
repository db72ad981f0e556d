"""Events as people read them."""

import io
import sys

from rich.console import Console, Group, RenderableType
from rich.text import Text

import gamenet
from clients.shell.games import legal_moves
from clients.shell.session import Answer
from clients.shell.tables import pairings_table, standings_table
from clients.shell.text import clock, drawing, line, listed, setting, verdict, versus

MOVES_LISTED = 12


class TextOutput:
    def __init__(self, client: gamenet.Client) -> None:
        self._client = client
        self._drawn: dict[str, int] = {}
        self._interrupted: dict[str, int] = {}
        """Where each game stood at a failover. Drawing it again would scroll the news of that away."""
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")
        # It has no file of its own, so it follows sys.stdout when a prompt takes that over.
        self._console = Console(markup=False, emoji=False, highlight=False)

    def show(self, event: gamenet.Event) -> None:
        if isinstance(event, gamenet.Failover) and event.state == "started":
            self._interrupted = dict(self._drawn)
        elif isinstance(event, gamenet.Ended | gamenet.Cancelled):
            self._drawn.pop(event.game, None)
        if (text := self._render(event)) is not None:
            self._console.print(text, soft_wrap=isinstance(text, Text))

    def ring(self) -> None:
        if self._console.is_terminal:
            self._console.bell()

    def _render(self, event: gamenet.Event) -> RenderableType | None:
        match event:
            case Answer():
                return event.text
            case gamenet.Position():
                return self._position(event)
            case gamenet.Chat(to=None) if event.sender == self._client.nick and self._is_move(event.text):
                hint = f"  (That was chat. To play it: /move {event.text})"
                return line((f"<{event.sender}> ", "bold cyan"), event.text, (hint, "yellow"))
            case gamenet.Chat(to=None):
                return line((f"<{event.sender}> ", "bold cyan"), event.text)
            case gamenet.Chat():
                return line((f"<{event.sender} to {event.to}> ", "bold magenta"), event.text)
            case gamenet.Rejected():
                return line(f"! {event.command.strip()[:60]}: {event.reason}", style="red")
            case gamenet.TournamentNews():
                return _tournament(event)
        if news := self._lobby_news(event):
            return line(f"* {news}", style="dim")
        if news := self._game_news(event):
            return line(f"* {news}", style="bold green")
        if news := _network_news(event):
            return line(f"* {news}", style="yellow")
        return None

    def _position(self, position: gamenet.Position) -> Text:
        game = position.game
        if position.ticking and self._interrupted.pop(game, None) == position.seq:
            return line((f"* Game {game} goes on. ", "yellow")) + _status(position)
        self._drawn[game] = position.seq
        return _board(position)

    def _is_move(self, text: str) -> bool:
        return any(text.lower() in legal_moves(position) for position in self._client.positions)

    def _lobby_news(self, event: gamenet.Event) -> str | None:
        match event:
            case gamenet.Joined():
                return f"{event.nick} has joined."
            case gamenet.Away():
                return f"{event.nick} has dropped out, and may be back."
            case gamenet.Back():
                return f"{event.nick} is back."
            case gamenet.Exited():
                return f"{event.nick} has left."
            case gamenet.Started() if self._client.nick not in event.players:
                return f"{versus(event.players)} have started {event.kind}. To watch: /observe {event.game}"
            case gamenet.Ended() | gamenet.Cancelled() if not self._client.position(event.game):
                return _ending(event)
        return None

    def _game_news(self, event: gamenet.Event) -> str | None:
        match event:
            case gamenet.Welcome():
                others = [player.nick for player in self._client.players if player.nick != event.nick]
                here = f"Also here: {listed(others)}." if 0 < len(others) <= 10 else f"{len(others)} others are here."
                return (
                    f"Welcome, {event.nick}. {here if others else 'Nobody else is here yet.'} Type /help for commands."
                )
            case gamenet.Challenged(challenger=nick):
                game = f"{setting(event.kind, event.options)} ({versus(event.players)})"
                if event.kind not in gamenet.installed_rules():
                    return f"{nick} challenges you to {game}, whose rules this client lacks: /decline {nick}"
                return f"{nick} challenges you to {game}: /accept {nick} or /decline {nick}"
            case gamenet.Declined() | gamenet.Withdrawn():
                return f"Challenge {event.game} is off: {event.reason}."
            case gamenet.Started():
                return f"Game {event.game} has started. Play with /move; /help {event.kind} has the rules."
            case gamenet.DrawOffered():
                return f"{event.by} offers a draw. To accept: /draw {event.game}"
            case gamenet.Ended() | gamenet.Cancelled():
                return _ending(event)
        return None


def _network_news(event: gamenet.Event) -> str | None:
    match event:
        case gamenet.Failover(state="started"):
            return "The server is gone: a failover is under way. Chat works, and commands wait."
        case gamenet.Failover():
            took = f"{event.ms:.0f} ms" if (event.ms or 0) < 1000 else f"{(event.ms or 0) / 1000:.1f} s"
            return f"Failover done in {took}: {event.authority} is the authority (term {event.term})."
        case gamenet.Adjourned():
            return f"Game {event.game} is adjourned: {event.reason}."
        case gamenet.Notice():
            return event.text
    return None


def _ending(event: gamenet.Ended | gamenet.Cancelled) -> str:
    game = f"Game {event.game} ({versus(event.players)})"
    if isinstance(event, gamenet.Cancelled):
        return f"{game} is cancelled: {event.reason}."
    return f"{game} is over: {verdict(event.winners, event.reason)}."


def _board(position: gamenet.Position) -> Text:
    names = position.rules.seat_names if position.rules else ()
    seats = []
    for seat, nick in enumerate(position.players):
        notes = [*names[seat : seat + 1], *map(clock, position.clocks[seat : seat + 1])]
        notes += ["out"] if nick in position.ejected else []
        seats.append(f"{nick} ({', '.join(notes)})" if notes else nick)
    parts = [
        Text(),
        line((f"Game {position.game}", "bold"), f", {position.kind}: {versus(seats)}"),
        drawing(position.rules, position.kind, position.board, position.seat),
    ]
    if (status := _status(position)).plain:
        parts.append(status)
    return Text("\n").join(parts)


def _status(position: gamenet.Position) -> Text:
    parts = []
    if position.moves:
        seat, move = position.moves[-1]
        parts.append(line(f"Move {position.seq}, {position.players[seat]}: {move}."))
    if position.pending:
        parts.append(line(f"On its way: {', '.join(position.pending)}.", style="yellow"))
    elif position.my_turn:
        legal = legal_moves(position)
        choices = f": {', '.join(legal)}" if 0 < len(legal) <= MOVES_LISTED and sum(map(len, legal)) < 100 else "."
        parts.append(line(("Your move", "bold green"), choices))
    elif position.turn:
        parts.append(line(f"{listed(position.turn)} to move."))
    return Text(" ").join(parts)


def _tournament(event: gamenet.TournamentNews) -> RenderableType:
    tournament = event.tournament
    name = f"* Tournament {tournament.name}"
    match event.news:
        case "created":
            kind = f"{setting(tournament.kind, tournament.options)}, {tournament.system}"
            return line(f"{name} ({kind}) is open: /tournament join {tournament.id}", style="bold green")
        case "round":
            heading = line(f"{name}, round {tournament.round} of {tournament.rounds}", style="bold green")
            return Group(heading, pairings_table(tournament, tournament.round))
        case "finished":
            return Group(line(f"{name} is over.", style="bold green"), standings_table(tournament))
    return line(f"{name} is cancelled.", style="bold green")
