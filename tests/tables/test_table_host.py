"""A table with no HTTP, as a chat bot would use it."""

import asyncio
import time
from contextlib import aclosing, closing, nullcontext
from functools import partial

import pytest

from boxcars import api
from boxcars.errors import DiceNeeded, LimitError
from boxcars.tables import changeover, characters, errands, rolls, rounds
from boxcars.tables.errands import Errands
from boxcars.tables.events import CardsPutBack
from boxcars.tables.folder import Role
from boxcars.tables.host import Host
from boxcars.tables.log import Key
from boxcars.tables.refusals import Conflict, NotAllowed
from boxcars.tables.streams import Sign
from boxcars.workload.lanes import Workers, lane_for_tables
from boxcars.workload.rates import Busy


def test_commands_go_in_and_events_come_out(tmp_path):
    async def play(host):
        gm, invite = await host.open("Thursday")
        vex = await host.join(gm.table, invite, "Vex")
        async with aclosing(host.follow(gm, after=2)) as news:
            assert await anext(news) is Sign.SEATED
            roll = rolls.Roll(text="hc 2", faces=[4, 6, 5])
            event = await host.do(vex, roll, Key("message 1"))
            assert (event.by, event.results[0]["value"]) == ("Vex", 2)
            assert await host.do(vex, roll, Key("message 1")) == event
            assert (await anext(news)).events() == [event]
        with pytest.raises(NotAllowed, match="Only the GM can start a round"):
            await host.do(vex, rounds.StartRound())

    with closing(Host(tmp_path)) as host:
        asyncio.run(play(host))


def test_a_roll_that_is_still_being_thrown_holds_up_only_its_own_table(tmp_path):
    started, may_end = asyncio.Event(), asyncio.Event()

    async def run(errand):
        if not started.is_set():
            started.set()
            await may_end.wait()
        return errand()

    async def play(host):
        (slow, _), (quick, _) = await host.open("Slow"), await host.open("Quick")
        held = asyncio.create_task(host.do(slow, rolls.Roll(text="1d6")))
        await started.wait()
        behind = asyncio.create_task(host.do(slow, rounds.StartRound()))
        async with asyncio.timeout(20):
            assert (await host.do(quick, rolls.Roll(text="1d6"))).seq == 2
        assert host.state(slow).seq == 1
        may_end.set()
        assert [(await held).seq, (await behind).seq] == [2, 3]

    with closing(Host(tmp_path, run=run)) as host:
        asyncio.run(play(host))


def test_a_card_that_another_process_deals_meanwhile_is_not_dealt_twice(tmp_path):
    file = 'format = 2\nname = "n"\n[decks.deck]\ncards = [1, 2]\n[rolls.main]\nvalue = "1d6"'
    draw = rolls.Roll(text="draw 1 from (deck only=1)")

    async def play(bot):
        gm, _ = await bot.open("Thursday")
        await bot.do(gm, changeover.ChooseGame(file=file))

        async def overtaken(errand):
            if bot.state(gm).decks[0].left == 2:
                await bot.do(gm, draw)
            return errand()

        with closing(Host(tmp_path, run=overtaken)) as server, pytest.raises(Conflict, match="1 left"):
            await server.do(gm, draw)

    with closing(Host(tmp_path, Role.BOT)) as bot:
        asyncio.run(play(bot))


def test_another_worker_steps_in_while_one_is_held_up():
    async def ask():
        async with aclosing(Workers()) as workers:
            lane = lane_for_tables(workers)
            held = asyncio.create_task(lane.run(partial(time.sleep, 60)))
            await asyncio.sleep(0)
            assert await lane.run(partial(abs, -3)) == 3
            assert not held.done()
            held.cancel()
            await asyncio.wait([held])

    asyncio.run(ask())


def test_a_tap_on_a_sheet_is_rolled_without_reading_any_text(tmp_path, monkeypatch):
    async def play(host):
        gm, invite = await host.open("Thursday")
        vex = await host.join(gm.table, invite, "Vex")
        await host.do(vex, characters.SaveSheet({"boxcars_sheet": 2, "hellcrashers": {"stress": 2}}))
        monkeypatch.delattr(api, "parse_for_table")
        tapped = await host.do(vex, rolls.Roll(action={"quality": "Aim", "bless": True}, faces=[4]))
        monkeypatch.undo()
        typed = await host.do(vex, rolls.Roll(text=tapped.text, faces=[4]))
        assert (tapped.text, tapped.results) == ("hellcrashers 2[Aim] -1[Shaken] blessed", typed.results)

    with closing(Host(tmp_path)) as host:
        asyncio.run(play(host))


def test_the_table_is_told_of_a_roll_that_was_stopped_while_cards_were_out(tmp_path):
    file = 'format = 2\nname = "n"\n[decks.deck]\ncards = [1, 2]\n[rolls.main]\nvalue = "1d6"'
    stopping = []

    async def run(errand):
        if stopping:
            raise LimitError("Too slow.")
        return errand()

    async def play(host):
        gm, invite = await host.open("Thursday")
        vex = await host.join(gm.table, invite, "Vex")
        await host.do(gm, changeover.ChooseGame(file=file))
        drawn = await host.do(gm, rolls.Draw("deck", hidden=True))
        stopping.append(True)
        with pytest.raises(LimitError):
            await host.do(vex, rolls.Roll(text="draw 1 from deck # a peek"))
        assert [type(event) for event in host.log(vex, drawn.seq).events()] == [CardsPutBack]

    with closing(Host(tmp_path, run=run)) as host:
        asyncio.run(play(host))


def trips_to_a_worker(folder, play):
    sent = []

    async def run(errand):
        sent.append(errand)
        return errand()

    with closing(Host(folder, run=run)) as host:
        asyncio.run(play(host))
    return len(sent)


@pytest.mark.parametrize(("quick_seconds", "trips"), [(60, 2), (0, 4)])
def test_only_a_roll_that_was_quick_is_made_again_without_a_worker(
    tmp_path, monkeypatch, quick_seconds, trips
):
    monkeypatch.setattr(errands, "QUICK_SECONDS", quick_seconds)

    async def play(host):
        gm, _ = await host.open("Thursday")
        made = [await host.do(gm, rolls.Roll(text)) for text in ("d6", *["10d1000"] * 3)]
        assert len({str(roll.results) for roll in made}) == 4

    assert trips_to_a_worker(tmp_path, play) == trips


@pytest.mark.parametrize(
    ("text", "faces", "trips"),
    [("1d6 + 2", [3], 1), ("if 1d6 = 6 then best(1d8, 2d4) else 0", [3], 2), ("500d6!", [], 2)],
    ids=["a plain roll", "a choice that was not reached", "a roll that stopped early"],
)
def test_a_quick_throw_that_says_nothing_of_the_next_keeps_its_roll_from_the_writer(
    tmp_path, monkeypatch, text, faces, trips
):
    monkeypatch.setattr(errands, "QUICK_SECONDS", 60)

    async def play(host):
        gm, _ = await host.open("Thursday")
        for _ in range(2):
            with nullcontext() if faces else pytest.raises(DiceNeeded):
                await host.do(gm, rolls.Roll(text, faces=faces))

    assert trips_to_a_worker(tmp_path, play) == trips


@pytest.mark.parametrize("trip", ["slow", "busy", "stopped"])
def test_a_roll_that_another_table_found_quick_needs_no_worker(trip):
    """On a starved machine, tables queue for a worker while the first of them learns that none is needed."""
    quick = set()
    errands = Errands(quick)

    async def attempt():
        return errands.ask(partial(int), sort="d6")

    async def run(_errand):
        quick.add("d6")
        if trip == "slow":
            return 0, 1.0
        raise Busy("Busy.", retry_after=2) if trip == "busy" else LimitError("Stopped.")

    with pytest.raises(LimitError) if trip == "stopped" else nullcontext():
        assert asyncio.run(errands.see_through(attempt, run)) == 0
    assert quick == {"d6"}
