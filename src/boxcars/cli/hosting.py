"""The commands of someone who hosts tables. What they need is imported late, so that a roll pays for none."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from boxcars.errors import BoxcarsError, printable

if TYPE_CHECKING:
    from pathlib import Path

data_option = click.option("--data", metavar="DIR", help="Where shared tables are kept.")
address_option = click.option(
    "--address",
    default="http://localhost:8000",
    metavar="URL",
    show_default=True,
    help="Where people reach the page, for seat links.",
)


def _folder(data: str | None) -> Path:
    from pathlib import Path

    from boxcars.tables.folder import default_folder

    return default_folder() if data is None else Path(data)


@click.command()
@click.option("--host", default="127.0.0.1", metavar="H", show_default=True, help="The address to listen on.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    metavar="N",
    show_default=True,
    help="0 picks a free port.",
)
@data_option
def serve(host: str, port: int, data: str | None) -> None:
    """Serve the page for rolls, odds and shared tables."""
    from boxcars.web.server import serve

    serve(host, port, _folder(data))


@click.command()
@data_option
@address_option
def discord(data: str | None, address: str) -> None:
    """Run the Discord bot whose token is in DISCORD_TOKEN. It can run beside serve."""
    import os
    import re
    from importlib.util import find_spec

    if find_spec("discord") is None:
        raise BoxcarsError(
            'The bot needs discord.py. In the Boxcars folder, install it with: pip install ".[discord]"'
        )
    # Taken out, so that no worker process inherits it.
    if not (token := os.environ.pop("DISCORD_TOKEN", "").strip()):
        raise BoxcarsError(
            "The bot needs its token in the environment variable DISCORD_TOKEN. Make an application at "
            "https://discord.com/developers/applications, and press Reset Token under Bot. "
            "docs/discord.md has each step."
        )
    if not re.fullmatch(r"[\w-]+(\.[\w-]+)+", token, re.ASCII):
        raise BoxcarsError(
            "DISCORD_TOKEN is not a bot's token, which is letters and digits with dots between. "
            "Copy it from the application's Bot page, with no quotes."
        )
    if not re.fullmatch(r"https?://[\w.:\[\]-]+/?", address):
        raise BoxcarsError("--address is where people reach the page, such as https://dice.example.org.")
    from boxcars.bot.client import run

    run(token, _folder(data), address)


@click.command()
@click.argument("file")
@data_option
def backup(file: str, data: str | None) -> None:
    """Copy all the tables into a new FILE, even during play."""
    from pathlib import Path

    from boxcars.tables.upkeep import back_up

    folder = _folder(data)
    count = back_up(folder, Path(file))
    click.echo(printable(f"Copied {count} {'table' if count == 1 else 'tables'} from {folder} to {file}."))


@click.command()
@click.argument("table", required=False)
@data_option
@address_option
def recover(table: str | None, data: str | None, address: str) -> None:
    """Make a new seat link for the GM of TABLE. Without TABLE, list the tables."""
    from boxcars.tables.upkeep import list_tables, recover_gm

    if table is None:
        click.echo(f"{'TABLE':<18}{'LAST PLAYED':<13}{'PLAYERS':<9}NAME")
        for each in list_tables(_folder(data)):
            click.echo(printable(f"{each.id:<18}{each.last_played:<13}{each.players:<9}{each.name}"))
        return
    gm = recover_gm(_folder(data), table)
    click.echo("Give this link to the GM alone. Their old link, and any device that used it, is shut out.")
    click.echo(f"{address.rstrip('/')}/table#id={gm.table}&seat={gm.token}")


COMMANDS = (serve, discord, backup, recover)
