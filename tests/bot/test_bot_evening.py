"""A fight, real dice, slips, names and the log in a channel, and a channel where the bot loses its voice."""

import asyncio
import csv
import io
import json

import discord
import pytest
from bot.conftest import as_read, attached, labels

from boxcars.bot import visit
from boxcars.tables import channels, characters, rolls, rounds
from boxcars.tables.seat import Account

pytestmark = pytest.mark.anyio
PRIVATE_THREAD = discord.ChannelType.private_thread.value
POSTS = ("POST", "/channels/*/messages")


@pytest.fixture
async def table(club):
    await club.ann("table open")
    return club


def said(person):
    return as_read("\n".join(message.content for message in person.sees()))


def account_of(person):
    club = person.club
    return Account(club.host.database.read(channels.table_of, club.channel.id), person.actor.id)


def move_to_a_thread(club, **options):
    thread = club.env.backend.create_thread(club.channel.id, "behind the inn", club.ann.actor.id, **options)
    for person in (club.ann, club.vex, club.moth):
        club.env.backend.add_thread_member(thread.id, person.actor.id)
    [club.channel] = club.channel.threads


def shut_the_bot_out(club):
    """To Discord, a private thread is there only for its members. The simulator lets any bot in."""
    club.env.inject_error("*", f"/channels/{club.channel.id}*", status=403, code=50001, times=None)


def let_the_bot_in(club):
    club.env.backend.faults.clear()


async def test_a_fight(table, throws):
    ann, vex = table.ann, table.vex
    await vex("roll", text="d20", faces="12", toward="Initiative")
    throws(18, 7)
    await ann("initiative add", name="Goblin", at="2x d20")
    assert "Goblin 3" in (await ann("initiative add", name="Goblin", at="3")).content
    assert "Only the GM" in await vex.refused("initiative add", name="Me", at="d20")
    await ann("initiative rename", name="goblin 1", to="Chief")
    turn = await ann.press(await ann("table turn"), "End the turn of Chief")
    await vex.press(turn, "End the turn of Vex")
    late = await ann.press(turn, "End the turn of Vex")
    assert (late.ephemeral, "It is now the turn of Goblin 2" in late.content) == (True, True)
    assert "back to the turn of Vex" in (await ann("initiative back")).content
    delayed = await ann("initiative move", name=vex.actor.mention, to=5)
    assert labels(delayed) == ["End the turn of Goblin 2"]
    assert await ann.complete("initiative remove", "name", "gob") == ["Goblin 2", "Goblin 3"]
    await ann("initiative remove", name="Goblin 2")
    assert "Chief 18, ▶ Vex 5, Goblin 3 3" in (await vex("table show")).content


async def test_a_turn_s_button_does_not_end_the_same_one_s_next_turn(table):
    await table.ann("initiative add", name="Ogre", at="20")
    first = await table.ann("table turn")
    await table.ann.press(first, "End the turn of Ogre")
    assert "earlier turn" in (await table.ann.press(first, "End the turn of Ogre")).content


async def test_a_hidden_roll_is_put_right_and_stays_hidden_until_it_is_revealed(table):
    ann, vex, moth = table.ann, table.vex, table.moth
    await ann("gm task", name="Search", goal=9000)
    whispered = await vex("roll", text="4321", who="whisper")
    await vex("roll", text="8765", who="blind")
    offered = [await person.complete("gm count", "roll", "") for person in (ann, vex, moth)]
    assert offered == [["Vex: 8765, hidden", "Vex: 4321, hidden"], ["Vex: 4321, hidden"], []]
    assert "Reveal it first" in await ann.refused("gm count", roll="Vex: 4321, hidden", toward="Search")
    assert "4321" not in said(moth)
    await vex.press(whispered, "Reveal")
    await ann.press(await ann("gm count", roll="Vex: 4321", toward="Search"), "Count it")
    assert ("counted Vex's roll of 4321" in said(moth), "8765" in said(moth)) == (True, False)


async def test_a_turn_that_a_reroll_passes_on_has_its_button(table, throws):
    await table.vex("sheet set", changes="luck 3")
    await table.ann("initiative add", name="Ogre", at="1")
    throws(5, 5, 1, 1)
    first = await table.vex("roll", text="hc 2", toward="Initiative")
    await table.ann("table turn")
    assert labels(await table.vex.press(first, "Re-roll for 1 Fortune")) == ["End the turn of Ogre"]


async def test_a_roll_for_initiative_gives_its_places_and_neither_passes_nor_fails(table):
    slow = await table.vex("roll", text="hc 2", faces="1 1", toward="Initiative")
    assert ("Vex at 0" in slow.content, "Fails" in slow.content) == (True, False)
    pack = await table.ann("initiative add", name="Wolf", at="2x 7")
    assert "Wolf 1 at 7, Wolf 2 at 7" in pack.content


async def test_real_dice_are_scored_with_a_table_or_without(club):
    assert "1 more for the 6" in await club.vex.refused("roll", text="hc 2", faces="5 6")
    alone = await club.vex("roll", text="hc 2", faces="5, 6, 5")
    assert ("real dice" in alone.content, "3 successes" in alone.content, labels(alone)) == (True, True, [])
    assert "one roll at a time" in await club.vex.refused("roll", text="I hit [[d6]]", faces="3")
    await club.ann("table open")
    await club.vex("sheet set", changes="Luck 2")
    await club.ann("gm opposed", name="Guard", text="hc 2", faces="5 1")
    assert "loses to" in (await club.vex("sheet roll", what="Aim", toward="Guard", faces="1 1")).content
    assert "ties with" in (await club.vex("sheet reroll", faces="1 5")).content
    assert "Guard has 2 successes" in (await club.ann("gm round", faces="5 5")).content
    assert "latest roll" in await club.vex.refused("sheet reroll")


async def test_a_forgotten_roll_is_counted_and_the_log_is_taken_away(table):
    ann, vex = table.ann, table.vex
    await ann("gm task", name="Dig", goal=9, time=4)
    await vex("roll", text="2")
    await table.moth("roll", text="3", toward="Dig")
    await ann("gm round")
    proposed = await ann("gm count", roll="Vex: 2", toward="Dig")
    assert (proposed.ephemeral, "5 of 9 after 4 hours" in proposed.content) == (True, True)
    await ann.press(proposed, "Count it")
    assert "5 of 9 after 3 hours" in (await ann("gm progress", task="Dig", spent=3)).content
    await ann("roll", text="4321", who="me")
    reply = await vex("table log")
    file = (await attached(reply, "log.csv")).decode("utf-8-sig")
    kinds = [row["kind"] for row in csv.DictReader(io.StringIO(file))]
    assert (reply.ephemeral, kinds[-3:], "4321" in file) == (True, ["count", "progress", "roll"], False)
    whole = json.loads(await attached(await ann("table log", format="json"), "log.json"))
    assert whole["events"][-1]["text"] == "4321"


async def test_a_mention_is_a_name_in_an_option_and_in_a_sentence(table):
    ann, vex, moth = table.ann, table.vex, table.moth
    await vex("table join", name="Sister [V]")
    await vex("sheet set", changes="Luck 2")
    awarded = await ann("gm award", player=vex.actor.mention, amount=-1)
    assert "took back from Sister [V] 1 Fortune" in as_read(awarded.content)
    emoji, nobody = "<a:war_cry:41771983429993937>", "<@!80351110224678912>"
    words = f"{vex.actor.mention} heals {moth.actor.mention} and {nobody} in <#{table.channel.id}>"
    reply = await ann("roll", text=f"{words} for [[7]] {emoji}")
    assert "@Sister (V) heals @Moth and @someone in #thursday for 7" in as_read(reply.content)
    assert (f" {emoji}" in reply.content, "<@" in reply.content, reply.message.mentions) == (True, False, [])
    await ann("gm task", name=f"Shout {emoji}", goal=3)
    await ann("roll", text=f"d6 # {emoji}")
    assert b"41771983429993937" not in await attached(await ann("table log", format="json"), "log.json")


async def test_a_private_thread_is_a_table_only_once_the_bot_is_in_it(club):
    move_to_a_thread(club, type=PRIVATE_THREAD)
    shut_the_bot_out(club)
    assert "mentioning it" in await club.ann.refused("table open")
    let_the_bot_in(club)
    await club.ann("table open")
    await club.vex("roll", text="7", who="whisper")
    assert "in a whisper" in said(club.ann)


async def test_in_a_thread_the_permission_to_ask_for_is_the_threads(club):
    mute = {club.guild.default_role: discord.PermissionOverwrite(attach_files=False)}
    club.channel = club.guild.create_text_channel("quiet", overwrites=mute)
    move_to_a_thread(club)
    assert "Send Messages in Threads" in await club.ann.refused("table open")


@pytest.mark.parametrize("way_out", ["the bot is let back in", "an open roll"])
async def test_a_whisper_that_cannot_be_posted_is_kept_and_its_player_is_told(club, way_out):
    move_to_a_thread(club, type=PRIVATE_THREAD)
    await club.ann("table open")
    shut_the_bot_out(club)
    whispered = await club.vex.actor.slash(club.channel, "roll", text="4321", who="whisper")
    [warning] = whispered.followups
    assert (warning.ephemeral, "mentioning it" in warning.content) == (True, True)
    assert "in a whisper" not in said(club.ann)
    if way_out == "an open roll":
        await club.ann.actor.slash(club.channel, "roll", text="d6")
        assert "in a whisper" in said(club.ann)
    let_the_bot_in(club)
    await club.env.advance_time(10)
    [notice] = [message for message in club.ann.sees() if "in a whisper" in message.content]
    assert "4321" in (await club.ann.press(notice, "Look")).content


@pytest.mark.parametrize("status", [403, 503])
async def test_a_post_that_fails_is_tried_less_and_less_often_and_never_lost(table, status, caplog):
    await table.vex("table join")
    table.env.inject_error(*POSTS, status=status, times=6)
    await table.env.advance_time(20)
    assert 4 <= caplog.text.count("will be tried again") <= 5  # after 1, 2, 4 and 8 seconds
    await table.env.advance_time(60)
    assert said(table.ann).count("Vex joined") == 1


async def test_no_whisper_is_lost_however_long_the_backlog(table):
    await table.vex("table join")
    await table.relay()
    gm, vex = account_of(table.ann), account_of(table.vex)
    whispers = [rolls.Roll(text=str(4320 + number), whisper=True) for number in range(7)]
    seqs = [event.seq for event in await table.host.do_all(vex, whispers)]
    await table.host.do_all(gm, [rounds.StartRound()] * 100)
    await table.relay()
    await table.relay()
    rows = [(message, row) for message in table.ann.sees() for row in message.components]
    looks = {button.label: message for message, row in rows for button in row.children}
    assert list(looks) == [f"Look at {seq}" for seq in seqs]
    assert ("432" in said(table.moth), "92 earlier events" in said(table.moth)) == (False, True)
    assert "4320" in (await table.ann.press(looks[first := f"Look at {seqs[0]}"], first)).content


async def test_a_roll_that_was_saved_on_the_page_keeps_its_dialect(table):
    gm = account_of(table.ann)
    saved = {"name": "Pool", "text": "3d6>1", "dialect": "roll20", "shared": True}
    await table.host.do(gm, characters.SaveSheet({"boxcars_sheet": 3, "saved": [saved]}))
    await table.vex("roll", text="pool", faces="1 1 1")
    assert table.host.log(gm, 0).events()[-1].results[0]["value"] == 3  # to Roll20, >1 counts a 1


async def test_a_slow_answer_replaces_thinking_by_an_edit(table, monkeypatch):
    """Discord has deprecated a followup in its place."""
    seated = visit.Visit.seated

    async def slowly(self):
        while not self.interaction.response.is_done():
            await asyncio.sleep(0)
        return await seated(self)

    monkeypatch.setattr(visit, "PATIENCE_SECONDS", 0)
    monkeypatch.setattr(visit.Visit, "seated", slowly)
    table.env.inject_error("POST", "/webhooks/*", status=400, times=2)
    assert labels(await table.vex("roll", text="7")) == ["Roll again"]
    assert await attached(await table.vex("table log"), "log.csv")
    table.env.backend.faults.clear()
    assert "Only the GM" in await table.vex.refused("gm round")
    assert "Only the GM" not in said(table.moth)
