"""The core of every client: following a term, the outbox, the package, observing and chat. It does no I/O."""

from gamenet.member.core import Member

__all__ = ["Member"]
