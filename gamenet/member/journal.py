"""What a member's journal holds. The shell keeps each entry as msgpack under its name."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import msgpack
from pydantic import TypeAdapter

from gamenet.member.effects import Save
from gamenet.protocol.codec import decode, encode
from gamenet.protocol.messages import Command, TournamentUpdate, Update
from gamenet.protocol.records import NO_TERM, Term

_UPDATE, _TOURNAMENT = TypeAdapter(Update), TypeAdapter(TournamentUpdate)


def save_term(term: Term, proof: bytes | None) -> Save:
    return Save("term", (term, proof))


def save_badge(badge: bytes | None) -> Save:
    return Save("badge", badge)


def save_game(game: str, whole: Update | None) -> Save:
    return Save(f"game {game}", whole)


def save_tournament(id: str, update: TournamentUpdate | None) -> Save:
    return Save(f"tournament {id}", update)


def save_command(command: Command, text: str) -> Save:
    return Save(f"command {command.id}", (encode(command), text))


def forget_command(command: Command) -> Save:
    return Save(f"command {command.id}", None)


@dataclass
class Journaled:
    term: Term = NO_TERM
    proof: bytes | None = None
    badge: bytes | None = None
    games: list[Update] = field(default_factory=list)
    tournaments: list[TournamentUpdate] = field(default_factory=list)
    commands: list[tuple[Command, str]] = field(default_factory=list)

    @classmethod
    def read(cls, entries: Mapping[str, bytes]) -> "Journaled":
        journaled = cls()
        for name, data in entries.items():
            match name.split()[0], msgpack.unpackb(data):
                case "term", [term, proof]:
                    journaled.term, journaled.proof = Term(*term), proof
                case "badge", badge:
                    journaled.badge = badge
                case "game", whole:
                    journaled.games.append(_UPDATE.validate_python(whole))
                case "tournament", update:
                    journaled.tournaments.append(_TOURNAMENT.validate_python(update))
                case "command", [encoded, text] if isinstance(command := decode(encoded), Command):
                    journaled.commands.append((command, text))
        journaled.commands.sort(key=lambda entry: entry[0].id)
        journaled.games.sort(key=lambda whole: whole.result.time_ms if whole.result else 0)
        return journaled
