"""Printing: colour on a terminal only."""

import os
import sys
from typing import TYPE_CHECKING, Any

import click

from boxcars.notation.syntax import Parameter
from boxcars.render.screen import Screen, hint_lines
from boxcars.results.several import Results
from boxcars.rulebook.game import Game

if TYPE_CHECKING:
    from boxcars.results.audit import Audit

_STYLES: dict[str, dict[str, Any]] = {
    "reading": {"bold": True},
    "verdict": {"bold": True},
    "hit": {"fg": "green", "bold": True},
    "miss": {"fg": "red"},
    "gone": {"dim": True},
    "note": {"dim": True},
    "abridged": {"dim": True},
    "bar": {"fg": "cyan"},
}


def _paint(text: str, role: str) -> str:
    plain = role not in _STYLES or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    return text if plain else click.style(text, **_STYLES[role])  # click.echo strips colour from a pipe


def show(answer: "Results[Any] | Audit", as_json: bool, working: bool = False) -> None:
    if as_json:
        import json

        click.echo(json.dumps(answer.to_json()))
    else:
        click.echo(answer.to_text(Screen(_paint, _width(), _is_utf8(), working)))


def show_csv(results: Results[Any]) -> None:
    """Print CSV in UTF-8. Where that is not the system's own, a mark at the start says so, if it matters."""
    from boxcars.render.spreadsheet import BYTE_ORDER_MARK

    text = results.to_csv()
    if not text.isascii() and not _is_utf8():
        text = BYTE_ORDER_MARK + text
    click.echo(text.encode(), nl=False)
    for line in (*results.view().notes, *hint_lines(results.hints)):
        click.echo(line, err=True)


def _is_utf8() -> bool:
    return "utf" in (sys.stdout.encoding or "").lower()


def _width() -> int:
    try:
        return max(os.get_terminal_size().columns or 80, 40) if sys.stdout.isatty() else 80
    except OSError:  # NUL, on Windows, claims to be a terminal and has no size
        return 80


def _paragraph(text: str, lead: str = "", hang: int | None = None) -> None:
    import textwrap

    indent = " " * (len(lead) if hang is None else hang)
    lines = textwrap.fill(text, 80, initial_indent=lead, subsequent_indent=indent, break_on_hyphens=False)
    click.echo(lines or lead.rstrip())


def _heading(title: str, after: str = "") -> None:
    click.echo(f"\n{_paint(title, 'reading')}{after}")


def list_games(games: list[Game]) -> None:
    names = [", ".join((game.name, *game.aliases)) for game in games]
    for name, game in zip(names, games, strict=True):
        click.echo(f"{_paint(name.ljust(max(map(len, names))), 'reading')}  {game.title}")
    click.echo(f"\nFor a game's words, rulings and examples: boxcars games {games[0].name}")
    click.echo(f"For its file, to start your own from: boxcars games {games[0].name} --file")


def _as_typed(parameter: Parameter, is_first: bool) -> str:
    if parameter.type == "flag":
        return parameter.name
    blank = "(dice)" if parameter.type == "roll" else "N"
    setting = "|".join(parameter.choices or parameter.spelt_values) or blank
    return f"{setting} ({parameter.name})" if is_first else f"{parameter.name}={setting}"


def _described(parameter: Parameter) -> str:
    said = [parameter.help]
    if parameter.names and not parameter.values:
        said.append(f"By name: {', '.join(f'{name} {number}' for name, number in parameter.names.items())}.")
    if parameter.alone is not None:
        said.append(f"Alone, it is {parameter.alone}.")
    if parameter.default is not None:
        said.append(f"The default is {parameter.default}.")
    return " ".join(said).strip()


def explain_game(game: Game) -> None:
    click.echo(_paint(game.title, "reading") + (f" (also {', '.join(game.aliases)})" if game.aliases else ""))
    _paragraph(game.about)
    for mechanic in game.mechanics.values():
        _heading(mechanic.signature.name)
        _paragraph(mechanic.help, "  ")
        for place, parameter in enumerate(mechanic.signature.parameters):
            _paragraph(_described(parameter), f"  {_as_typed(parameter, is_first=place == 0):<22}  ", 26)
        if mechanic.signature.takes_modifiers:
            _paragraph("Modifiers, with a label or without.", f"  {'+N -N -N[label]':<22}  ")
    if game.rulings:
        _heading("Rulings", " (this file's own, where the game's text is silent or unclear)")
    for ruling in game.rulings:
        _paragraph(ruling, "  - ")
    if game.examples:
        _heading("Examples")
    for example in game.examples:
        click.echo(f"  {example.text}")
        if example.about:
            _paragraph(example.about, "      ")
    if game.credit:
        click.echo()
        _paragraph(game.credit)
