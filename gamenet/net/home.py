"""GAMENET_HOME: the network key, the profiles, and the addresses of this machine's running candidates."""

import json
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import platformdirs
from filelock import FileLock, Timeout

from gamenet.net.addresses import key_text, parse_key
from gamenet.net.errors import Error
from gamenet.protocol.tickets import KeyPair

KEY_FORMAT = "gamenet-key-1"


class Profile(NamedTuple):
    keys: KeyPair
    journal: Path | None


class Running(NamedTuple):
    name: str
    address: str


class Home:
    def __init__(self, path: Path | None = None) -> None:
        self.path = Path(path or os.environ.get("GAMENET_HOME") or platformdirs.user_data_dir("gamenet")).expanduser()
        self.key_file = self.path / "network.key"

    def network_secret(self) -> bytes:
        """Made on first use."""
        with self.lock("key"):
            return _secret(self.key_file)

    def folder(self, *names: str) -> Path:
        folder = self.path.joinpath(*names)
        try:
            self.path.mkdir(0o700, parents=True, exist_ok=True)
            folder.mkdir(0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise Error(f"cannot use {folder}: {error.strerror}; set GAMENET_HOME to a folder of yours") from None
        return folder

    def lock(self, name: str) -> FileLock:
        return FileLock(self.folder("locks") / f"{name}.lock", thread_local=False)

    @contextmanager
    def profile(self, nick: str, network: bytes) -> Iterator[Profile]:
        """A nickname's key and journal or, while another client has those, a new player who leaves no trace."""
        folder = self.folder("profiles", nick.casefold())
        lock = FileLock(folder / "lock", thread_local=False)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            yield stranger()
            return
        try:
            yield Profile(KeyPair.of(_secret(folder / "player.key")), folder / f"{key_text(network)[:12]}.journal")
        finally:
            lock.release()

    @contextmanager
    def register(self, candidate: Running) -> Iterator[None]:
        """List a candidate for as long as this process holds its lock, which a kill releases too."""
        entry = self.folder("running") / f"{secrets.token_hex(8)}.json"
        with FileLock(entry.with_suffix(".lock"), thread_local=False):
            write_private(entry, json.dumps(candidate._asdict()))
            try:
                yield
            finally:
                entry.unlink(missing_ok=True)
        entry.with_suffix(".lock").unlink(missing_ok=True)

    def running(self) -> list[Running]:
        found = []
        for entry in sorted((self.path / "running").glob("*.json")):
            lock = entry.with_suffix(".lock")
            try:
                with FileLock(lock, blocking=False):
                    entry.unlink(missing_ok=True)
                lock.unlink(missing_ok=True)
            except Timeout:
                with suppress(OSError, ValueError, KeyError):
                    fields = json.loads(entry.read_bytes())
                    found.append(Running(fields["name"], fields["address"]))
            except OSError:
                continue
        return found


def stranger() -> Profile:
    return Profile(KeyPair.of(secrets.token_bytes(32)), None)


def secret_text(secret: bytes) -> str:
    return f"{KEY_FORMAT}:{key_text(secret)}"


def parse_secret(text: str, what: str) -> bytes:
    format, _, key = text.strip().partition(":")
    if format != KEY_FORMAT:
        later = format.startswith("gamenet-key-")
        raise Error(f"{what} is from a later release: upgrade GameNet" if later else f"{what} is not a GameNet key")
    return parse_key(key, what)


def write_private(path: Path, text: str) -> None:
    """Readable by its owner only, and never seen half written."""
    draft = path.with_suffix(".new")
    with open(draft, "w", encoding="utf-8", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(text + "\n")
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


def _secret(path: Path) -> bytes:
    try:
        if not path.exists():
            write_private(path, secret_text(secrets.token_bytes(32)))
        return parse_secret(path.read_text("utf-8-sig", errors="replace"), str(path))
    except OSError as error:
        raise Error(f"cannot use the key {path}: {error.strerror}") from None
