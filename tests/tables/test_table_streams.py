"""What a stream does between events. Its delivery is tested on a real server, in tests/web."""

import asyncio
import random
from contextlib import aclosing, closing

from boxcars.tables import limits, rolls, streams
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


def test_slow_and_returning_listeners_hear_each_event_once_and_no_secret_of_anothers(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "PAGE_EVENTS", 3)
    monkeypatch.setattr(streams, "WATCH_SECONDS", 0.005)
    chance, first, last = random.Random(1), 4, 120

    async def listen(server, who, most_pause):
        heard = []
        while len(heard) <= last - first:
            async with aclosing(server.follow(who, heard[-1].seq if heard else first - 1)) as stream:
                async for news in stream:
                    heard += [] if isinstance(news, streams.Sign) else news.events()
                    await asyncio.sleep(chance.random() * most_pause)
                    if len(heard) > last - first or chance.random() < 0.1:
                        break
        return [(event.seq, getattr(event, "text", None)) for event in heard]

    async def play(server, bot):
        gm, invite = await server.open("Thursday")
        vex, moth = [await server.join(gm.table, invite, name) for name in ("Vex", "Moth")]
        listeners = [(who, most_pause) for who in (gm, vex, moth) for most_pause in (0, 0.02)]
        hearing = asyncio.gather(*(listen(server, *each) for each in listeners))
        manners = [(vex, {}, {gm, vex, moth})] * 4
        manners += [(vex, {"whisper": True}, {gm, vex}), (vex, {"blind": True}, {gm})]
        manners += [(gm, {"hidden": True}, {gm})]
        audiences = {}
        for seq in range(first, last + 1):
            roller, privacy, audiences[seq] = chance.choice(manners)
            await chance.choice([server, bot]).do(roller, rolls.Roll(str(seq), **privacy))
        for (who, _), heard in zip(listeners, await asyncio.wait_for(hearing, 30), strict=True):
            assert heard == [(seq, str(seq) if who in seats else None) for seq, seats in audiences.items()]

    with closing(Host(tmp_path)) as server, closing(Host(tmp_path, Role.BOT)) as bot:
        asyncio.run(play(server, bot))
