"""The web server as something other than its own page finds it."""

import asyncio
import sys
from contextlib import AsyncExitStack
from types import SimpleNamespace

import aiohttp
import pytest
from yarl import URL

import gamenet
from clients.web import guests
from tests.clients.web.browser import hosted


@pytest.fixture
async def site(network):
    await network.serve()
    async with AsyncExitStack() as stack:
        client, page = await hosted(network, stack, "ann", guests=True, listen=("127.0.0.1", 0))
        origin = str(URL(page.url).origin())
        http = await stack.enter_async_context(aiohttp.ClientSession())
        yield SimpleNamespace(client=client, url=page.url, guest_url=page.guest_url, origin=origin, http=http)


async def ask(socket, name, /, **arguments):
    await socket.send_json({"id": 1, "do": name, "with": arguments})
    async for message in socket:
        if "reply" in (answer := message.json()):
            return answer
    raise AssertionError("the socket closed")


async def admit(site, nick):
    response = await site.http.post(f"{site.guest_url}guest", json={"nick": nick}, headers={"Origin": site.origin})
    return await response.json()


async def test_only_the_token_at_this_host_from_this_origin_gets_in(site):
    async def status(url, http=site.http, **headers):
        async with http.get(URL(url, encoded=True), headers=headers) as response:
            return response.status

    async with site.http.get(site.url) as page:
        assert page.status == 200
        assert "default-src 'none'; script-src 'self';" in page.headers["Content-Security-Policy"]
    assert await status(f"{site.url}drawings/checkers/board.js") == 200
    for path in ("/", "/app.js", "/wrong/", "/wrong/socket", "/%C3%A9/", f"{URL(site.url).path[:-2]}/"):
        assert await status(site.origin + path) == 403, path
    for path in ("drawings/checkers/rules.py", "drawings/nothing/board.js", "..%2Fsite.py", "nothing.js"):
        assert await status(site.url + path) == 404, path
    assert await status(site.url, Host=f"elsewhere.invalid:{URL(site.url).port}") == 403
    for origin in (None, "null", "http://elsewhere.invalid", "http://127.0.0.1:1"):
        with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
            await site.http.ws_connect(f"{site.url}socket", origin=origin)
    assert (await site.http.post(f"{site.guest_url}guest", json={"nick": "eve"})).status == 403
    if sys.platform == "linux":  # Where all of 127/8 is loopback, and so can stand in for a guest's phone.
        async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(local_addr=("127.0.0.2", 0))) as phone:
            assert (await status(site.guest_url, phone), await status(site.url, phone)) == (200, 403)


async def test_a_bad_request_is_answered_with_the_cause_and_costs_only_its_own_tab(site):
    good, bad = [await site.http.ws_connect(f"{site.url}socket", origin=site.origin) for _ in range(2)]
    for name, arguments, cause in [
        ("nothing", {}, "there is no request nothing"),
        ("move", {"game": "x", "move": "1", "seq": -1}, "seq: Input should be greater"),
        ("move", {"game": "x", "move": "1", "seq": 0}, "you are not playing"),
        ("say", {"text": "hello", "self": 1}, "self"),
        ("say", {"text": "x" * 3000}, "2,000 characters at most"),
        ("challenge", {"nick": "x", "kind": "checkers", "seat": 0, "options": {"seat": "1"}}, "not an option"),
        ("control", {"action": "kill", "name": "A"}, "only the demo"),
        ("file_game", {"index": 0}, "no PDN file is open"),
    ]:
        assert cause in (await ask(bad, name, **arguments))["error"]
    await bad.send_str("[")
    async for _ in bad:
        pass
    assert bad.close_code == aiohttp.WSCloseCode.UNSUPPORTED_DATA
    assert await ask(good, "say", text="hello") == {"reply": 1, "value": None}


async def test_guests_are_limited_never_get_a_profile_and_leave_when_their_page_is_gone(site, network, monkeypatch):
    monkeypatch.setattr(guests, "GUESTS", 1)
    watcher = await network.join("watcher")
    socket = await site.http.ws_connect(f"{site.guest_url}socket?guest=guess", origin=site.origin)
    assert (await socket.receive()).data == 4001

    monkeypatch.setattr(guests, "ABSENT_SECONDS", 0.2)
    first, second = await asyncio.gather(admit(site, "eve"), admit(site, "eve"))
    assert {*first, *second} == {"secret", "error"}
    assert "which is the limit" in (first | second)["error"]
    await watcher.sees(gamenet.Exited, nick="eve")
    assert not (network.home / "profiles" / "eve").exists()


async def test_a_page_whose_port_is_taken_says_so(site, network):
    process = await network.spawn("play", "--no-browser", "--listen", site.origin.removeprefix("http://"))
    assert await process.exited() == 1
    assert "cannot listen on" in process.log[-1]
    assert not process.lines
