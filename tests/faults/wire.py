"""A member with no manners: it sends whatever a test tells it to, to a server that the test has started."""

import asyncio
import itertools
import secrets

import zmq
import zmq.asyncio
import zmq.utils.monitor

from gamenet.protocol import messages as m
from gamenet.protocol.codec import decode, encode
from gamenet.protocol.tickets import KeyPair
from tests.harness import PATIENCE


class Wire:
    """One link. Messages are read only when asked for, and are then kept in `received`."""

    def __init__(self, context, address, network, keys=None, **socket_options):
        self.keys = keys or KeyPair.of(secrets.token_bytes(32))
        self.key, self.received, self.ids = self.keys.public, [], itertools.count(1)
        self.socket = context.socket(zmq.DEALER)
        self.socket.linger = self.socket.sndhwm = 0
        self.socket.curve_serverkey = network
        self.socket.curve_publickey, self.socket.curve_secretkey = self.keys
        for name, value in socket_options.items():
            setattr(self.socket, name, value)
        self.monitor = self.socket.get_monitor_socket()
        self.socket.connect(f"tcp://{address}")
        self._pulse = None

    def send(self, *messages):
        for message in messages:
            self.socket.send(message if isinstance(message, bytes) else encode(message))

    async def next(self, kind, /, **fields):
        """The next message of this kind with these fields."""
        try:
            async with asyncio.timeout(PATIENCE):
                while True:
                    self.received.append(message := decode(await self.socket.recv()))
                    if isinstance(message, m.Ping):
                        self.send(m.Pong(message.token))
                    if isinstance(message, kind) and all(getattr(message, k) == v for k, v in fields.items()):
                        return message
        except TimeoutError:
            raise AssertionError(f"no {kind} {fields} came, but {str(self.received[-8:])[-3000:]}") from None

    async def ask(self, message, kind=m.Fault | m.Refusal, /, **fields):
        self.send(message)
        return await self.next(kind, **fields)

    async def settle(self):
        """What arrives until the server has dealt with everything that was sent so far."""
        start = len(self.received)
        await self.ask(m.StatusRequest(), m.Status)
        return [message for message in self.received[start:-1] if not isinstance(message, m.Pong | m.LobbyChanges)]

    async def link_event(self, events):
        async with asyncio.timeout(PATIENCE):
            while True:
                event = zmq.utils.monitor.parse_monitor_message(await self.monitor.recv_multipart())["event"]
                if event & events:
                    return event

    async def attach(self, *claims, badge=None, started=1, proof=None):
        """After a failover, `proof` is that of the old greeting, so that the term attached to is a higher one."""
        self.greeting = await self.ask(m.Hello(proof, seeking=True), m.Greeting)
        await self.ask(m.Package(self.greeting.term, started, claims, badge), m.Attached)
        self._pulse = self._pulse or asyncio.create_task(self._keep_alive())

    async def join(self, nick, *claims, **package):
        await self.attach(*claims, **package)
        self.welcome = await self.ask(m.Name(nick), m.Welcome)
        return self

    async def key_of(self, nick):
        while True:
            for changes in (message.changes for message in self.received if isinstance(message, m.LobbyChanges)):
                for change in changes:
                    if getattr(change, "nick", None) == nick:
                        return change.key
            await self.next(m.LobbyChanges)

    def challenge(self, key, kind="checkers", **options):
        return m.Challenge(next(self.ids), kind, ((self.key, ""), (key, "whoever")), options)

    async def start_game(self, player, **options):
        """Play Black against a `harness.Player`. Returns the first update of the running game."""
        game = (await self.ask(self.challenge(await self.key_of(player.client.nick), **options), m.Update)).game
        await player.until(lambda: any(challenge.game == game for challenge in player.client.challenges))
        player.client.accept(game)
        return await self.next(m.Update, game=game, invited=())

    def close(self):
        if self._pulse:
            self._pulse.cancel()
        self.monitor.close(0)
        self.socket.close(0)

    async def _keep_alive(self):
        while True:
            await asyncio.sleep(0.5)
            self.send(m.Ping())
