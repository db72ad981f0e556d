"""Messages to bytes and back: one frame, holding the msgpack array [wire version, tag, fields]."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

import msgpack
from pydantic import TypeAdapter, ValidationError

import gamenet.protocol.archive  # noqa: F401  (Defining its messages adds them to KINDS.)
from gamenet.protocol import limits
from gamenet.protocol.messages import KINDS, Message

WIRE = 1
T = TypeVar("T")

# Built now, not on first use: that would be in the middle of the first failover.
_VALIDATORS = {tag: TypeAdapter(kind).validator.validate_python for tag, kind in KINDS.items()}


class Undecodable(Exception):
    """Not a message that this release can read. The text says why."""


class WrongVersion(Undecodable):
    def __init__(self, theirs: int) -> None:
        older = "this side" if theirs > WIRE else "the other side"
        super().__init__(
            f"the other side speaks wire version {theirs} and this side {WIRE}: upgrade GameNet on {older}"
        )


def pack(value: object) -> bytes:
    """Msgpack, with dataclasses as maps."""
    return msgpack.packb(value, default=vars)


def encode(message: Message) -> bytes:
    return pack((WIRE, type(message).__name__, message))


def decode(data: bytes) -> Message:
    if len(data) > limits.MESSAGE_BYTES:
        raise Undecodable(f"a message may have {limits.MESSAGE_BYTES:,} bytes at most")
    try:
        frame = msgpack.unpackb(data, max_array_len=limits.ARRAY_ITEMS, max_map_len=limits.ARRAY_ITEMS, max_ext_len=0)
    except msgpack.StackError:
        raise Undecodable("the message is nested too deeply") from None
    except (ValueError, TypeError):
        raise Undecodable("the message is not msgpack, or holds too long a list") from None
    match frame:
        case [int(version), *_] if version != WIRE:
            raise WrongVersion(version)
        case [int(), str(tag), fields] if tag in _VALIDATORS:
            try:
                message: Message = _VALIDATORS[tag](fields)
            except ValidationError as error:
                # Only the place and the complaint: the value may be a password.
                first = error.errors(include_input=False, include_url=False)[0]
                place = ascii(".".join(map(str, first["loc"]))[:60])
                raise Undecodable(f"bad {tag} message at {place}: {first['type']}") from None
            return message
        case [int(), str(tag), _]:
            raise Undecodable(f"unknown message {tag[:40]!a}: its sender may be of a later release")
    raise Undecodable("the message is not [version, tag, fields]")


def pages(items: Iterable[T], size: Callable[[T], int]) -> Iterator[tuple[T, ...]]:
    """Cut a list into pages that each fit a message. There is always at least one."""
    page: list[T] = []
    total = 0
    for item in items:
        weight = size(item)
        if page and total + weight > limits.PAGE_BYTES:
            yield tuple(page)
            page, total = [], 0
        page.append(item)
        total += weight
    yield tuple(page)
