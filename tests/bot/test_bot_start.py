"""`boxcars discord`. No test here reaches a network: each stops before the login, or replaces it."""

import asyncio
import os
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import discord
import pytest

from boxcars.bot import memory
from boxcars.bot.client import PERMISSIONS, Bot
from boxcars.errors import BoxcarsError
from boxcars.sheets.saved import SavedRoll
from boxcars.tables import channels
from boxcars.tables.folder import Role
from boxcars.tables.host import Host
from boxcars.tables.seat import Account

ROOT = Path(__file__).parents[2]
TOKEN = "not.a.token-of_anyones"
OFFLINE = """
import asyncio, logging, os, signal, discord
async def login(self, token):
    {}
async def connect(self):
    os.kill(os.getpid(), signal.SIGTERM)
    await asyncio.sleep(60)
discord.Client.login, discord.Client.connect = login, connect
"""
NO_LOGIN = OFFLINE.format("raise SystemExit('logged in')")
FAILED = "logging.getLogger('discord').error('Failed', exc_info=OSError(token)); raise OSError(token)"


def boxcars(*arguments, before=NO_LOGIN, token=None):
    environment = {name: value for name, value in os.environ.items() if name != "DISCORD_TOKEN"}
    return subprocess.run(
        [sys.executable, "-c", f"{before}\nfrom boxcars.cli import main; main()", *map(str, arguments)],
        env=environment | ({"DISCORD_TOKEN": token} if token else {}),
        capture_output=True,
        text=True,
        timeout=60,
    )


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({}, "environment variable DISCORD_TOKEN"),
        ({"token": f'"{TOKEN}"'}, "no quotes"),
        ({"token": TOKEN, "before": "import sys; sys.modules['discord'] = None"}, '".[discord]"'),
        ({"token": TOKEN, "before": OFFLINE.format("raise discord.LoginFailure")}, "Reset Token"),
        ({"token": TOKEN, "before": OFFLINE.format(FAILED)}, "Check the network"),
    ],
    ids=["no token", "quotes", "no extra", "a wrong token", "no network"],
)
def test_a_start_that_fails_says_what_to_do_and_never_the_token(data, options, advice):
    ran = boxcars("discord", "--data", data, **options)
    assert (ran.returncode, advice in ran.stderr) == (2, True)
    assert TOKEN not in ran.stdout + ran.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot catch SIGTERM")
def test_the_bot_says_how_to_add_it_and_stops_cleanly(data):
    before = OFFLINE.format("assert 'DISCORD_TOKEN' not in os.environ")
    ran = boxcars("discord", "--data", data, token=TOKEN, before=before)
    assert (ran.returncode, ran.stderr) == (0, "")
    asked = discord.Permissions(int(re.search(r"permissions=(\d+)", ran.stdout)[1]))
    wanted = {"read_messages", "send_messages", "send_messages_in_threads", "attach_files"}
    assert {name for name, is_set in asked if is_set} == wanted


def test_a_roll_does_not_load_discord_py():
    before = "import atexit, sys; atexit.register(lambda: print({'discord', 'aiohttp'} & set(sys.modules)))"
    assert boxcars("roll", "7", before=before).stdout.endswith("set()\n")


def test_the_bot_asks_for_no_privileged_intent_and_its_commands_are_within_the_limits(data):
    with closing(Host(data, Role.BOT)) as host:
        bot = Bot(host, "")
    assert [name for name, is_set in bot.intents if is_set] == ["guilds"]

    def described(command):
        return [command, *(each for option in command.get("options", ()) for each in described(option))]

    for command in bot.tree.get_commands():
        parts = described(command.to_dict(bot.tree))
        # discord.py cuts a description short, or makes one up, with the same mark.
        assert all("…" not in part["description"] and len(part["description"]) <= 100 for part in parts)
        assert all(
            len(part.get("options", ())) <= 25 and len(part.get("choices", ())) <= 25 for part in parts
        )
    manual = (ROOT / "docs" / "discord.md").read_text()
    leaves = [each for each in bot.tree.walk_commands() if isinstance(each, discord.app_commands.Command)]
    assert [each.qualified_name for each in leaves if f"`/{each.qualified_name}" not in manual] == []


def test_a_folder_takes_a_server_and_a_bot_but_no_second_bot(data):
    with (
        closing(Host(data)),
        closing(Host(data, Role.BOT)),
        pytest.raises(BoxcarsError, match="running a bot"),
    ):
        Host(data, Role.BOT)


def test_the_bot_finds_all_that_it_kept_in_a_version_3_database(tmp_path):
    with closing(sqlite3.connect(tmp_path / "tables.sqlite3")) as db:
        db.executescript((Path(__file__).parents[1] / "fixtures" / "tables-3.sql").read_text())
    with closing(Host(tmp_path, Role.BOT)) as host:
        read = host.database.read
        assert (read(channels.table_of, 10), read(channels.behind)) == ("sample", [10])
        assert host.state(Account("sample", 22)).you == 2
        assert read(channels.backlog, 10).events[-1].dialect == "roll20"
        assert read(memory.settings, 1).dialect == "roll20"
        assert read(memory.saved, 22) == {"pool": SavedRoll("Pool", "3d6>4", dialect="roll20")}
        assert read(memory.recall, "b57ff02c809dde31d42e5b0fbc4000b1").text == "3d6>4"


def test_a_setting_is_stored_in_sql_that_sqlite_took_before_3_35(data):
    """Until then, an upsert had to name its conflict target."""
    statements = []

    async def change(database):
        await database.write(lambda db: db.set_trace_callback(statements.append))
        for setting in ({"dialect": "roll20"}, {"game": "file"}, {"dialect": "avrae"}):
            await database.write(memory.change, 1, **setting)

    with closing(Host(data, Role.BOT)) as host:
        asyncio.run(change(host.database))
        assert host.database.read(memory.settings, 1) == ("avrae", "file")
    assert any("INTO servers" in statement for statement in statements)
    assert not re.search(r"ON CONFLICT\s*DO|RETURNING", " ".join(statements))


def test_the_manuals_set_up_steps_can_be_done_in_their_order():
    """The stand-in is the portal's rule: a private application cannot have a default install link."""
    manual = " ".join((ROOT / "docs" / "discord.md").read_text().split())
    steps = manual.partition("## From nothing to a bot")[2].partition("/roll")[0]
    portal = {"Install Link": "Discord Provided Link", "Public Bot": "on"}
    for setting, value in re.findall(r"\*\*(?:\w+ → )?(Install Link|Public Bot)\*\* (?:to )?(\w+)", steps):
        portal[setting] = value
        assert portal["Public Bot"] == "on" or portal["Install Link"] == "None", "the portal refuses this"
    assert portal == {"Install Link": "None", "Public Bot": "off"}
    listed = re.search(r"The link asks for (.*?)\.", steps)[1]
    names = [name.lower().replace(" ", "_") for name in re.split(", | and ", listed)]
    assert discord.Permissions(**dict.fromkeys(names, True)) == PERMISSIONS
