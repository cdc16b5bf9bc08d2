"""`boxcars discord` against a stand-in for Discord on loopback, whose gateway fails as its manual says."""

import asyncio

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from bot.test_bot_start import TOKEN, boxcars

pytestmark = pytest.mark.anyio
USER = {"id": "1", "username": "Boxcars", "discriminator": "0", "avatar": None}
APPLICATION = {"id": "1", "name": "Boxcars", "description": "", "icon": None, "owner": USER}
APPLICATION |= {"bot_public": False, "bot_require_code_grant": False, "verify_key": ""}
POINT_AT = """
import discord, yarl
discord.http.Route.BASE = "http://127.0.0.1:{0}"
discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL("ws://127.0.0.1:{0}/gateway")
"""


def answering(value):
    async def answer(_request):
        # discord.py takes a reply for JSON only if its type names no character set.
        return web.Response(body=web.json_response(value).body, content_type="application/json")

    return answer


async def test_a_503_at_the_first_connection_is_waited_out_and_close_code_4004_blames_the_token(data):
    attempts = []

    async def gateway(request):
        attempts.append(request)
        if len(attempts) == 1:
            return web.Response(status=503)
        await (socket := web.WebSocketResponse()).prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 45_000}})
        while (await socket.receive_json())["op"] != 2:  # until it identifies itself
            pass
        await socket.close(code=4004)
        return socket

    discord = web.Application()
    discord.router.add_get("/users/@me", answering(USER))
    discord.router.add_get("/oauth2/applications/@me", answering(APPLICATION))
    discord.router.add_put("/applications/1/commands", answering([]))
    discord.router.add_get("/gateway", gateway)
    async with TestServer(discord, host="127.0.0.1") as server:
        before = POINT_AT.format(server.port)
        ran = await asyncio.to_thread(boxcars, "discord", "--data", data, before=before, token=TOKEN)
    assert (len(attempts), ran.returncode) == (2, 2), ran.stderr
    assert ("503" in ran.stderr, "Reset Token" in ran.stderr) == (True, True)
    assert [words for words in ("Traceback", "Check the network", TOKEN) if words in ran.stderr] == []
