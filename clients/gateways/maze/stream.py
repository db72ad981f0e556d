"""JSON values with no delimiter, on a TCP connection."""

import asyncio
import json

import ijson

CHUNK_BYTES = 4096


class Broken(Exception):
    """The other side has gone, or cannot be understood. The message says what it did."""


class Stream:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, limit: int) -> None:
        """`limit` is how many bytes may be read in search of one value."""
        self._reader, self._writer, self._limit = reader, writer, limit
        self._values = ijson.sendable_list()
        self._parser = ijson.items_coro(self._values, "", multiple_values=True, use_float=True)
        self._garbled = False

    async def send(self, value: object) -> None:
        try:
            self._writer.write(json.dumps(value, separators=(",", ":")).encode())
            await self._writer.drain()
        except OSError:
            raise Broken("closed the connection") from None

    async def receive(self) -> object:
        """Values that came before any bad JSON still count, so that it never matters where a packet ends."""
        allowance = self._limit
        while not self._values:
            if self._garbled:
                raise Broken("sent something that is not JSON")
            if not allowance:
                raise Broken(f"sent a value of more than {self._limit:,} bytes")
            chunk = await self._read(min(allowance, CHUNK_BYTES))
            allowance -= len(chunk)
            try:
                self._parser.send(chunk)
            except (ijson.JSONError, ValueError):
                self._garbled = True
        value: object = self._values.pop(0)
        return value

    async def _read(self, size: int) -> bytes:
        try:
            chunk = await self._reader.read(size)
        except OSError:
            chunk = b""
        if not chunk:
            raise Broken("closed the connection")
        return chunk
