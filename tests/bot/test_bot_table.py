"""A channel as a table, alone and beside a real server on the same folder."""

import json
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import discord
import httpx
import pytest
from bot.conftest import attached, labels
from tables.party import Gm, Member
from web.conftest import Server

from boxcars.bot import relay
from boxcars.tables import screen
from boxcars.tables.seat import Pass

pytestmark = pytest.mark.anyio
ROOT = Path(__file__).parents[2]


@pytest.fixture
async def table(club):
    await club.ann("table open")
    return club


@pytest.fixture
def http(club, data):
    server = Server(data)
    with httpx.Client(base_url=server.url, timeout=20, trust_env=False) as client:
        yield client
    server.stop()
    assert server.log.read_text() == ""


def link_to(member):
    return f"http://localhost:8000/table#id={member.table}&seat={member.token}"


async def on_the_page(person, http):
    link = await person.refused("table page")
    return Member(http, *re.search(r"<https://dice.example.org/table#id=(\w+)&seat=([\w-]+)>", link).groups())


def said(person):
    return "\n".join(message.content for message in person.sees())


async def test_a_hellcrashers_opposed_roll_with_fortune(table, throws):
    ann, vex, moth = table.ann, table.vex, table.moth
    await vex("sheet set", changes="Luck 3, Athletics 1, stress +2, specialty Climb on Athletics")
    await moth("sheet set", changes="luck 1")
    assert said(ann).index("Moth joined") < said(ann).index("Moth brought a character")
    throws(5, 5, 1)
    await ann("gm opposed", name="The guard", text="hc 3")
    assert await vex.complete("sheet roll", "what", "cl") == ["Athletics (Climb)"]
    assert await vex.complete("sheet roll", "with", "-1, f", what="Aim") == ["-1, f", "-1, Fortune"]
    assert await vex.complete("sheet roll", "toward", "") == ["The guard", "Initiative"]

    # 1 rating, 1 specialty, Shaken, the wet rock and 3 for Fortune make 3 dice, and the 6 adds one.
    throws(6, 2, 1, 5)
    extras = {"with": "Fortune, -1 wet rock"}
    reply = await vex("sheet roll", what="Athletics (Climb)", toward="the guard", **extras)
    assert "**6!**, 2, 1 → **5** = 2" in reply.content
    assert "Vex beats The guard: level on successes, and 14 beats 11" in reply.content
    assert labels(reply) == []
    assert "this round" in await vex.refused("roll", text="hc 2 fortune")

    throws(1, 2)
    lost = await moth("sheet roll", what="Reflex", toward="The guard")
    assert "Moth loses to The guard" in lost.content
    await table.restart()
    assert "your latest roll" in (await vex.press(lost, "Re-roll for 1 Fortune")).content
    throws(5, 6, 5)
    assert "Moth beats The guard" in (await moth.press(lost, "Re-roll for 1 Fortune")).content
    shown = (await vex("table show")).content
    assert "**Vex** · Fortune 2 of 3 · Blessing 1 of 1 · Shaken -1\n**Moth** · Fortune 0 of 1" in shown

    assert "Only the GM" in await vex.refused("gm strike", roll="Vex: Athletics (Climb)")
    assert "Vex: Athletics (Climb)" in await ann.complete("gm strike", "roll", "vex")
    proposed = await ann("gm strike", roll="Vex: Athletics (Climb)", refund=True)
    assert ("gave back its Fortune" in proposed.content, "struck" in said(vex)) == (True, False)
    await ann.press(proposed, "Strike it")
    await ann("gm award", player="moth", resource="fortune")
    assert "Fortune 3 of 3" in await vex.refused("sheet show")
    assert "Fortune 1 of 1" in await vex.refused("sheet show", player="Moth")


async def test_after_a_tie_the_next_round_rolls_the_opponent_again_in_its_dialect(table):
    await table.ann("server dialect", name="roll20")
    # To Roll20, >1 counts a 1.
    await table.ann("gm opposed", name="Rival", text="2d1>1")
    await table.ann("server dialect", name="boxcars")
    assert "ties with Rival" in (await table.vex("roll", text="2d1 count=1", toward="Rival")).content
    assert "Only the GM" in await table.vex.refused("gm round")
    again = (await table.ann("gm round")).content
    assert ("Round 2 begins" in again, "Rival has 2" in again) == (True, True)
    assert "beats Rival" in (await table.vex("roll", text="3d1 count=1", toward="Rival")).content


async def test_a_task_and_an_initiative_order(table):
    ann, vex = table.ann, table.vex
    await ann("gm task", name="Dig", goal=5, time=4)
    await ann("gm task", name="Dig", goal=9)
    first, _, _ = await vex.complete("roll", "toward", "")
    assert first in await vex.refused("roll", text="2", toward="Dig")
    await vex("roll", text="2", toward=first)
    assert "this round" in await vex.refused("roll", text="2", toward=first)
    await ann("gm progress", task=first, to=3)
    await ann("gm evening")
    assert "finished, with 5 of 5 after 8 hours" in (await vex("roll", text="2", toward=first)).content
    await ann("gm clear", what=first)
    await vex("roll", text="3", toward="Initiative")
    await table.moth("roll", text="8", toward="initiative")
    await ann("table turn")
    assert "turn of Vex" in (await table.moth("table turn")).content
    assert "Moth 8, ▶ Vex 3" in (await vex("table show")).content
    assert "ended" in (await ann("gm clear", what="Initiative")).content


async def test_a_whisper_is_for_two_and_a_blind_roll_for_the_gm_alone(table):
    ann, vex, moth = table.ann, table.vex, table.moth
    for person, who, secret in [
        (vex, "whisper", 111),
        (vex, "blind", 222),
        (ann, "me", 333),
        (vex, "me", 444),
    ]:
        await person("roll", text=f"{secret}00 + 1", who=who)
    await vex("roll", text="I sneak [[55500 + 1]]", who="blind")
    notices = [message for message in moth.sees() if message.components]
    assert len(notices) == 4
    for person in (ann, vex, moth):
        for notice in notices:
            assert (await person.press(notice, "Look")).ephemeral
    await moth("table show")

    def known(person):
        return sorted(set(re.findall(r"\b(\d)\1{2}0[01]\b", said(person))))

    assert (known(ann), known(vex), known(moth)) == (list("1235"), list("14"), [])
    await ann.press(await ann.press(notices[1], "Look"), "Reveal")
    assert known(moth) == ["2"]


async def test_the_rolls_of_a_sentence_all_happen_or_none_does(table):
    await table.vex("sheet set", changes="Luck 2")
    assert "this round" in await table.vex.refused("roll", text="[[hc 1 fortune]] and [[hc 1 fortune]]")
    reply = await table.vex("roll", text="I take [[7]] and [[hc 1 fortune]]")
    assert re.search(r"I take \*\*7\*\* and \*\*\d+\*\* · spent Fortune", reply.content)
    assert "Fortune 1 of 2" in await table.vex.refused("sheet show")


async def test_sheets_of_other_games_and_their_files(table, throws):
    ann, vex, moth = table.ann, table.vex, table.moth
    await ann("gm game", name="sensation")
    assert "/sheet set" in await vex.refused("sheet roll", what="Brawling")
    await vex("sheet set", changes="pool Brawling 5, stat Nerve 4, reduction Cracked rib 1 on brawling")
    assert 'Did you mean "Brawling"' in await vex.refused("sheet set", changes="brawlin 3")
    throws(1, 2, 3, 4)
    reply = await vex("sheet roll", what="Brawling", **{"with": "The GM's target: very-easy"})
    assert "1, **2**, **3**, **4** = 3" in reply.content
    await vex("sheet remove", what=(await vex.complete("sheet remove", "what", "rib"))[0])
    file = await attached(await vex("sheet export"), "sheet.json")
    assert json.loads(file)["sensation"]["reductions"] == []
    await moth("sheet set", changes="pool Climbing 2")
    imported = await moth.actor.slash(table.channel, "sheet import", file=("mine.json", file))
    assert b"Climbing" in await attached(imported.followups[0], "earlier-sheet.json")
    assert "not a sheet file" in await moth.refused("sheet import", file=("mine.json", b"[1"))
    assert "Brawling 5" in await moth.refused("sheet show")


async def test_a_new_table_plays_the_servers_game_with_its_deck(club):
    await club.ann("server game", file=("omens.toml", (ROOT / "examples" / "omens.toml").read_bytes()))
    assert "Omens" in (await club.vex("table open", name="Friday")).content
    await club.moth("roll", text="draw 4 from fate", who="whisper")
    assert "2 of 6 cards left" in (await club.ann("table show")).content
    await club.vex("gm shuffle", deck="fate")
    await club.moth("sheet set", changes="Heart 3")
    assert "leaves 2" in (await club.moth("sheet spend", resource="Grit")).content
    assert "6 of 6 cards left" in (await club.ann("table show")).content


async def test_the_page_and_the_channel_follow_each_other(table, http):
    gm, vex = await on_the_page(table.ann, http), await on_the_page(table.vex, http)
    after = gm.state()["seq"]
    with http.stream("GET", f"/api/tables/{gm.table}/events?after={after}", headers=gm.headers) as stream:
        lines = filter(None, stream.iter_lines())
        assert next(lines) == ": seated"
        await table.vex("roll", text="40 + 2")
        heard = next(line for line in lines if line.startswith("data:"))
    assert json.loads(heard.removeprefix("data:"))["message"] == "Vex rolled 40 + 2: 42."

    vex.roll("hc 2", faces=[5, 1])
    vex.roll("98765", whisper=True)
    gm.ok("PUT", "/sheet", {"boxcars_sheet": 2, "saved": [{"name": "Spot", "text": "77", "shared": True}]})
    await table.relay()
    await table.relay()
    told = said(table.moth)
    assert [told.count(words) for words in ("= 42", "real dice", "in a whisper", "98765")] == [1, 1, 1, 0]
    assert "Result: 77" in (await table.moth("roll", text="spot")).content

    for _ in range(relay.MOST_AT_ONCE + 40):
        gm.post("/rounds")
    await table.restart()
    await table.relay()
    told = said(table.moth)
    assert (told.count("begins"), "40 earlier events" in told) == (relay.MOST_AT_ONCE, True)
    gm.ok("DELETE", "")
    assert "not a table" in await table.vex.refused("table show")


async def test_a_table_from_the_page_comes_to_a_channel_with_its_seats(club, http):
    gm = Gm(http)
    vex = gm.seat("Vex").play(qualities={"Luck": 4})
    assert "Only the GM" in await club.vex.refused("table open", link=link_to(vex))
    assert "not a seat link" in await club.ann.refused("table open", link="http://[")
    assert "Thursday" in await club.ann.refused("table open", link=link_to(gm))
    assert "a table already" in await club.moth.refused("table open")
    assert "/table join" in await club.vex.refused("roll", text="d6")
    assert "another table" in await club.vex.refused("table join", link=link_to(Gm(http)))
    assert "You are the GM" in await club.ann.refused("table join", link=link_to(vex))
    await club.vex("table join", link=link_to(vex))
    reply = await club.vex("sheet roll", what="Aim")
    await club.vex.press(reply, "Re-roll for 1 Fortune")
    assert vex.character()["fortune"] == 3
    assert "Only the GM" in await club.moth.refused("table close")
    assert "#id=" in await club.ann.refused("table close")
    await club.moth("table open")
    assert "no longer" in (await club.vex.press(reply, "Re-roll for 1 Fortune")).content
    assert vex.state()["name"] == "Thursday"


class TestATableOfTheFirstRelease:
    @pytest.fixture
    def data(self, tmp_path):
        with closing(sqlite3.connect(tmp_path / "tables.sqlite3")) as db:
            db.executescript((ROOT / "tests" / "fixtures" / "tables-1.sql").read_text())
        return tmp_path

    async def test_its_old_hidden_roll_is_revealed_in_the_channel(self, club):
        await club.ann("table open", link="/table#id=sample&seat=gm-token")
        await club.host.do(Pass("sample", "gm-token"), screen.Reveal(seq=5))
        await club.relay()
        assert "`1d20` 17" in said(club.moth)


async def test_a_channel_where_the_bot_may_not_post_is_no_table(club):
    mute = {club.guild.default_role: discord.PermissionOverwrite(attach_files=False)}
    club.channel = club.guild.create_text_channel("quiet", overwrites=mute)
    assert "Attach Files" in await club.ann.refused("table open")


async def test_a_blind_roll_has_no_button_that_would_spend_fortune_again(table):
    await table.vex("sheet set", changes="Luck 3")
    assert labels(await table.vex("sheet roll", what="Aim", who="blind", **{"with": "Fortune"})) == []


async def test_double_taps_leave_advice_that_works_and_reveal_once(table):
    for _ in range(2):
        called = await table.ann("gm opposed", name="Guard", text="1d1mi2", dialect="avrae")
    [aim] = re.findall(r"`toward:(.*)`", called.content)
    assert "beats Guard" in (await table.vex("roll", text="3", toward=aim)).content
    hidden = await table.ann("roll", text="77", who="me")
    await table.ann.press(hidden, "Reveal")
    assert (await table.ann.press(hidden, "Reveal")).content == "That was done already."
    assert said(table.moth).count("revealed") == 1
