"""What a stream does between events. Its delivery is tested on a real server, in tests/web."""

import asyncio
from contextlib import aclosing, closing

from boxcars.tables import rolls, streams
from boxcars.tables.folder import Role
from boxcars.tables.host import Host
from boxcars.tables.upkeep import recover_gm


def test_a_quiet_stream_keeps_speaking_and_a_closed_one_is_forgotten(tmp_path, monkeypatch):
    monkeypatch.setattr(streams, "HEARTBEAT_SECONDS", 0)

    async def listen(host):
        gm, _ = await host.open("Thursday")
        async with aclosing(host.follow(gm, 1)) as stream, asyncio.timeout(30):
            return [await anext(stream) for _ in range(3)]

    with closing(Host(tmp_path)) as host:
        assert asyncio.run(listen(host))[1:] == [streams.Sign.STILL_HERE] * 2
        assert host.streams._listeners == host.streams._bulletins == {}


def test_a_read_that_the_table_shares_is_not_for_a_token_that_another_process_has_replaced(tmp_path):
    async def listen(host):
        gm, invite = await host.open("Thursday")
        vex = await host.join(gm.table, invite, "Vex")
        async with aclosing(host.follow(vex, 2)) as kept, aclosing(host.follow(gm, 2)) as lost:
            assert [await anext(kept), await anext(lost)] == [streams.Sign.SEATED] * 2
            recover_gm(tmp_path, gm.table)
            rolled = await host.do(vex, rolls.Roll(text="7"))
            assert (await anext(kept)).events() == [rolled]
            assert await anext(lost, None) is None

    with closing(Host(tmp_path)) as host:
        asyncio.run(listen(host))


def test_a_stream_hears_of_what_another_process_wrote_without_waiting_for_a_heartbeat(tmp_path, monkeypatch):
    monkeypatch.setattr(streams, "HEARTBEAT_SECONDS", 3600)

    async def listen(server, bot):
        gm, _ = await server.open("Thursday")
        async with aclosing(server.follow(gm, 1)) as stream, asyncio.timeout(30):
            await anext(stream)
            hearing = asyncio.ensure_future(anext(stream))
            await asyncio.sleep(0)
            rolled = await bot.do(gm, rolls.Roll(text="7"))
            assert (await hearing).events() == [rolled]

    with closing(Host(tmp_path)) as server, closing(Host(tmp_path, Role.BOT)) as bot:
        asyncio.run(listen(server, bot))
