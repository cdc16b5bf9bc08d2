"""/roll, /odds, /saved and /server, in a channel that is no table."""

import asyncio
import io
import re
from pathlib import Path

import pytest
from bot.conftest import as_read, attached, labels
from PIL import Image

from boxcars import api
from boxcars.bot import memory, visit
from boxcars.bot.engine import Engine

pytestmark = pytest.mark.anyio
OMENS = ("omens.toml", (Path(__file__).parents[2] / "examples" / "omens.toml").read_bytes())


def total(reply):
    return int(re.search(r"Result: (?:.* = )?(\d+)", reply.content)[1])


async def test_a_roll_shows_its_dice_and_its_button_works_after_a_restart(club):
    # Longer than a button's id can be.
    reply = await club.vex("roll", text=f"4d6kh3 # {'a long story ' * 10}")
    faces = re.search(r"`4d6kh3` (.*) = ", reply.content)[1].split(", ")
    kept, [dropped] = [int(face) for face in faces if "~" not in face], re.findall(r"~~(\d)~~", reply.content)
    assert (len(kept), sum(kept)) == (3, total(reply))
    assert int(dropped) <= min(kept)
    assert [message.id for message in club.moth.sees()] == [reply.id]
    await club.restart()
    again = await club.moth.press(reply, "Roll again")
    assert again.content.startswith("**Moth** · `4d6kh3 # a long story")
    assert 3 <= total(again) <= 18


async def test_a_private_roll_its_repeat_and_a_mistake_are_seen_by_no_one_else(club):
    reply = await club.vex("roll", text="1000 + 234", who="me")
    again = await club.vex.press(reply, "Roll again")
    mistake = await club.vex("roll", text="hc 4 blesed")
    assert (total(reply), total(again)) == (1234, 1234)
    assert "hc 4 blesed\n     ^^^^^^" in mistake.content
    assert "/table open" in await club.vex.refused("roll", text="d20", who="blind")
    assert (len(club.vex.sees()), club.moth.sees()) == (4, [])
    fixed = await club.vex.press(mistake, "hc 4 blessed")
    assert "4 dice, blessed" in fixed.content
    assert len(club.moth.sees()) == 1


async def test_rolls_inside_a_sentence(club):
    reply = await club.vex("roll", text="I attack [[1d1+5]] for [[3d1[fire]]], *twice*: [[2x 1d1]]")
    assert reply.content.startswith(r"**Vex** · I attack **6** for **3**, \*twice\*: **1, 1**")
    mistake = await club.vex("roll", text="I climb [[d4]] and [[hc 2 blesed]]!")
    assert labels(mistake) == ["I climb [[d4]] and [[hc 2 blessed]]!"]
    assert "never closed" in await club.vex.refused("roll", text="I attack [[1d20")
    assert "Ask for its odds" in await club.vex.refused("roll", text="I hit [[d4]]", dialect="anydice")
    assert "at most 10" in await club.vex.refused("roll", text="[[d4]] " * 11)
    assert total(await club.vex("roll", text="[[2d1]]d1", dialect="roll20")) == 2
    reply = await club.vex("roll", text="[[2d1]] and [[3d1]]", dialect="roll20")
    assert "**2** and **3**" in reply.content
    assert (
        "I see **3** orcs" in (await club.vex("roll", text="I see [[3d1]]d1 orcs", dialect="roll20")).content
    )
    assert "**2** + **3**" in (await club.vex("roll", text="2 orcs: [[2d1]] + [[3d1]]")).content


async def test_a_long_answer_is_shortened_and_the_whole_is_attached(club):
    reply = await club.vex("roll", text="500d100")
    whole = (await attached(reply, "whole.txt")).decode()
    faces = list(map(int, re.search(r"^500d100 (.*) = ", whole, re.M)[1].split(", ")))
    assert (len(faces), sum(faces)) == (500, total(reply))
    assert len(reply.content) < 600
    reply = await club.vex("roll", text="1d1 until 200")
    assert "Done after 200 rounds" in reply.content
    assert "Round 200 makes 200" in (await attached(reply, "whole.txt")).decode()
    assert "5,000 dice" in await club.vex.refused("roll", text="100x 100d6")


async def test_a_users_text_pings_no_one_and_stays_text(club):
    label = f"@everyone {club.moth.actor.mention} ||x||"
    rogue = club.member("**@here")
    replies = [
        await rogue("roll", text=f"1d6[{label}] # `{label}`"),
        await rogue("roll", text=f"{label} [[1d6]]"),
        await rogue("roll", text=f"1d6 + {label} ```"),
    ]
    for reply in replies:
        outside_code = re.sub(r"(?s)```.*```|`[^`\n]*`", "", reply.content)
        assert not re.search(r"@everyone|@here|<@\d|\|\||`", outside_code)
        assert (reply.message.mention_everyone, reply.message.mentions) == (False, [])
    label = label.replace(club.moth.actor.mention, "@Moth")
    assert all(label in as_read(reply.content) for reply in replies[:2])
    sent = [entry for entry in club.env.http_requests if "callback" in entry.path or "webhooks" in entry.path]
    bodies = [entry.json.get("data", entry.json) for entry in sent if entry.json]
    assert [body["allowed_mentions"] for body in bodies if "content" in body] == [{"parse": []}] * 3


async def test_odds_come_with_a_chart_and_heavy_ones_are_stopped(club):
    reply = await club.vex("odds", text="2d6")
    assert re.search(r"\n +7 +16\.67% +58\.33%\n", reply.content)
    chart = Image.open(io.BytesIO(await attached(reply, "odds.png")))
    assert chart.format == "PNG"
    assert (0, 0x72, 0xB2) in {colour for _, colour in chart.convert("RGB").getcolors(10**6)}
    # Of 216 throws, 4 make 17 or more.
    assert "at least 17: 1.85%" in await club.vex.refused("odds", text="3d6", at_least=17, private=True)
    assert "limit" in await club.vex.refused("odds", text="100000d1000kh50000")
    assert len(club.moth.sees()) == 1


async def test_slow_work_is_acknowledged_first_and_a_late_mistake_is_still_private(club, monkeypatch):
    ask, acknowledged = Engine.ask, []

    async def slowly(engine, *question):
        # Discord's three seconds, on the simulator's clock.
        await club.env.external_wait(asyncio.sleep(2.9), reason="slow work")
        acknowledged.append(all(each.responded for each in club.env.backend.interactions.values()))
        return await ask(engine, *question)

    monkeypatch.setattr(Engine, "ask", slowly)
    for text in ("7", "hc 4 blesed"):
        await club.vex.actor.slash(club.channel, "roll", text=text)
        for _ in range(3):
            await club.env.advance_time(1)
    assert acknowledged == [True, True]
    assert ["Result: 7" in message.content for message in club.moth.sees()] == [True]
    assert "blesed" in club.vex.sees()[-1].content


async def test_one_person_cannot_use_up_the_bot(club):
    replies = [await club.vex("saved list") for _ in range(visit.COMMANDS_AT_ONCE + 10)]
    assert ("too many" in replies[0].content, "too many" in replies[-1].content) == (False, True)
    assert "too many" not in (await club.moth("saved list")).content


async def test_completion_offers_games_words_and_saved_rolls(club):
    async def offers(typed):
        return await club.vex.complete("roll", "text", typed)

    await club.vex("saved add", name="Shotgun", text="2d6+1")
    assert (await offers(""))[:3] == ["Shotgun", "hellcrashers", "sensation"]
    assert len(await offers("")) == 25
    assert await offers("sho") == ["sho", "Shotgun"]
    assert await offers("hc 4 sp") == ["hc 4 sp", "hc 4 specialty"]
    assert "hc 4 fortune fortune" not in await offers("hc 4 fortune ")
    assert "hc 2 vs sensation 4 target=even" in await offers("hc 2 vs sensation 4 t")
    assert "dnd.attack" in await offers("dragons")
    long = f"hc 4 -1[{'x' * 84}] "
    assert await offers(long + "f") == [long + "f"]
    assert await offers(long * 2) == []
    assert "Shotgun" not in await club.moth.complete("roll", "text", "")


async def test_saved_rolls_take_a_number_and_are_not_overwritten_unasked(club):
    await club.vex("saved add", name="Attack", text="1d1 + ?")
    assert "takes a number" in await club.vex.refused("roll", text="attack")
    reply = await club.vex("roll", text="attack", number=4)
    assert (total(reply), "Attack" in reply.content) == (5, True)
    assert "replace:True" in await club.vex.refused("saved add", name="ATTACK ", text="2")
    assert "blessed" in await club.vex.refused("saved add", name="Oops", text="hc 4 blesed")
    await club.vex("saved add", name="Attack", text="I hit for [[9]]", replace=True)
    assert "for **9**" in (await club.vex("roll", text="Attack")).content
    assert 'Did you mean "Attack"' in await club.vex.refused("saved forget", name="Atack")
    await club.vex("saved forget", name="attack")
    assert "no saved roll" in await club.vex.refused("saved list")


async def test_the_oldest_buttons_are_forgotten_and_say_so(club, monkeypatch):
    monkeypatch.setattr(memory, "BUTTONS", 2)
    one, two, _, _ = [await club.vex("roll", text=text) for text in "1213"]
    assert total(await club.vex.press(one, "Roll again")) == 1
    assert "too old" in (await club.vex.press(two, "Roll again")).content


async def test_a_manager_sets_the_dialect_and_the_game(club):
    command = club.env.bot.tree.get_command("roll").get_parameter("dialect")
    assert {choice.value for choice in command.choices} == set(api.DIALECT_TITLES)
    assert "server dialect" not in club.vex.actor.available_commands(club.channel)
    # To Roll20, >1 counts a 1.
    text = "3d1>1"
    await club.ann("server dialect", name="roll20")
    await club.vex("saved add", name="Pool", text=text)
    await club.restart()
    assert total(await club.vex("roll", text=text)) == 3
    await club.ann("server dialect", name="boxcars")
    assert total(await club.vex("roll", text="Pool")) == 3

    in_notepad = ("omens.toml", OMENS[1].decode().encode("utf-16"))
    assert "now has Omens" in (await club.ann("server game", file=in_notepad)).content
    await club.ann("server game", file=OMENS)
    for bad, cause in [
        (b"name = ", "line 1"),
        ('title = "Épée"'.encode("cp1252"), "UTF-8"),
        (b"#" * 100_001, "100 kB"),
        (b"", "empty"),
    ]:
        assert cause in (await club.ann.refused("server game", file=("bad.toml", bad)))
    assert "omens" in await club.vex.complete("roll", "text", "om")
    assert "Omens" in (await club.vex("roll", text="omens 3")).content
    assert await attached(await club.ann("server game", remove=True), "game.toml") == OMENS[1]
    assert "no game or word" in await club.vex.refused("roll", text="omens 3")


async def test_another_tools_roll_is_offered_its_dialect_and_its_hints_show_at_a_table_too(club):
    mistake = await club.vex("roll", text="3d1mi2")
    assert "--dialect" not in mistake.content
    assert total(await club.vex.press(mistake, "Read it as Avrae")) == 6
    await club.ann("server dialect", name="avrae")
    assert "Hint" in (await club.vex("roll", text="1d6!")).content
    await club.ann("table open")
    assert "Hint" in (await club.vex("roll", text="1d6!")).content
    assert "**6** and **2**" in (await club.vex("roll", text="[[3d1mi2]] and [[2]]")).content
    await club.vex("sheet set", changes="Aim 3")
    assert "3 dice" in (await club.vex("sheet roll", what="Aim")).content
    assert "spent Fortune" in (await club.vex("roll", text="hc 2 fortune")).content


async def test_a_member_who_is_shown_the_managers_commands_still_cannot_use_them(club):
    [command] = [each for each in await club.env.bot.tree.fetch_commands() if each.name == "server"]
    club.guild.set_command_permissions(command, {club.vex.actor: True})
    assert "Manage Server" in await club.vex.refused("server dialect", name="roll20")
    assert "Manage Server" in await club.vex.refused("server game", file=OMENS)


@pytest.mark.parametrize("private", [False, True])
async def test_refused_odds_are_offered_a_dialect_and_stay_as_private_as_asked(club, private):
    mistake = await club.vex("odds", text="1d4mi3", at_least=4, private=private)
    reply = await club.vex.press(mistake, "Read it as Avrae")
    assert "at least 4: 25.00%" in reply.content
    assert len(club.moth.sees()) == (0 if private else 1)


async def test_a_roll_is_saved_in_the_dialect_offered_and_never_over_a_real_roll(club):
    assert "add dialect:Avrae" in await club.vex.refused("saved add", name="Axe", text="3d1mi2")
    await club.vex("saved add", name="Axe", text="3d1mi2", dialect="avrae")
    assert total(await club.vex("roll", text="axe")) == 6
    assert "is a roll already" in await club.vex.refused("saved add", name="1d1", text="20")
    assert total(await club.vex("roll", text="1d1")) == 1


async def test_a_question_in_a_saved_roll_is_not_a_blank(club):
    await club.vex("saved add", name="Swing", text="1d1+5 do I hit?", dialect="roll20")
    assert total(await club.vex("roll", text="Swing")) == 6
    assert "has no ?" in await club.vex.refused("roll", text='"Who goes there?"', number=7)


async def test_completion_knows_which_game_roll_a_word_belongs_to(club):
    assert "hc 4[a, (b] blessed" in await club.vex.complete("roll", "text", "hc 4[a, (b] bles")
    assert await club.vex.complete("roll", "text", "hc 4 blessed bles") == ["hc 4 blessed bles"]
    assert "hc 4 vs sensation" in await club.vex.complete("roll", "text", "hc 4 vs sens")
