"""The options that commands share, and how a roll's text is told apart from them."""

import re
from collections.abc import Callable
from fractions import Fraction
from typing import Any, TypedDict, TypeVar

import click

from boxcars import api, limits
from boxcars.anydice.dialect import ANYDICE
from boxcars.errors import BoxcarsError
from boxcars.notation.dialects import DIALECTS
from boxcars.rulebook.game import Game

_F = TypeVar("_F", bound=Callable[..., Any])
_MOST_BYTES = 1_000_000


class TextCommand(click.Command):
    """Takes `-1` and `-1[Shaken]` as parts of the roll, where click would find `-n` in the label."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with_value = {
            name
            for option in self.params
            if isinstance(option, click.Option) and not option.is_flag
            for name in option.opts
        }
        options, words, rest = list[str](), list[str](), iter(args)
        for argument in rest:
            if argument == "--":
                words += rest
            elif re.match(r"--[a-z]{2}|-h$|-n=?[0-9]*$", argument):
                options.append(argument)
                if argument in with_value:
                    if (value := next(rest, None)) is None:
                        ctx.fail(f"Option '{argument}' requires an argument.")
                    options.append(value)
            else:
                words.append(argument)
        return super().parse_args(ctx, [*options, "--", *words])


def _load_games(ctx: click.Context, option: click.Parameter, paths: tuple[str, ...]) -> list[Game]:
    return [api.load_game(path) for path in dict.fromkeys(paths)]


game_option = click.option(
    "--game",
    "games",
    metavar="FILE",
    multiple=True,
    callback=_load_games,
    help="A game file of your own, or a random table. May be repeated.",
)
seed_option = click.option("--seed", type=int, metavar="N", help="Give the same dice every time.")
so_far_option = click.option(
    "--faces",
    metavar="1,5,6",
    callback=lambda ctx, option, typed: api.split_faces(typed or ""),
    help="Start from the dice that are already thrown.",
)


def _note_file(ctx: click.Context, option: click.Parameter, path: str | None) -> None:
    ctx.meta["file"] = path


def _read_text(ctx: click.Context, argument: click.Parameter, words: tuple[str, ...]) -> str:
    if (path := ctx.meta["file"]) is None:
        return " ".join(words)
    if words:
        raise BoxcarsError("There are two texts. Give the roll or --file, not both.")
    try:
        with click.open_file(path, "rb") as file:
            content: bytes = file.read(_MOST_BYTES + 1)
    except OSError as error:
        raise BoxcarsError(f"Cannot read {path}: {error.strerror}. Check the name after --file.") from None
    if len(content) > _MOST_BYTES:
        raise BoxcarsError(
            f"{path} is past the limit of {_MOST_BYTES:,} bytes. Check that it is the right file."
        )
    from boxcars.rulebook.files import text_in

    return text_in(content, path).rstrip()


class Shared(TypedDict):
    """The options of `takes_a_roll` that go to the engine as they are."""

    games: list[Game]
    dialect: str | None
    budget: float


def takes_a_roll(command: _F) -> _F:
    shared = (
        click.option(
            "--budget",
            default=limits.BUDGET_SECONDS,
            metavar="SECONDS",
            show_default=True,
            help="The limit on work.",
        ),
        click.option(
            "--dialect",
            metavar="NAME",
            help=f"Read the text as another tool does: {', '.join([*DIALECTS, ANYDICE])}.",
        ),
        game_option,
        click.option(
            "--file",
            metavar="PATH",
            is_eager=True,
            expose_value=False,
            callback=_note_file,
            help="Read the text from a file, or from standard input with -.",
        ),
        click.option("--json", "as_json", is_flag=True, help="Print JSON."),
        click.argument("text", nargs=-1, callback=_read_text),
    )
    for decorator in shared:
        command = decorator(command)
    return command


def read_value(typed: str) -> int | Fraction | str:
    if not re.fullmatch(r"[-+]?[0-9]{1,100}(\.[0-9]{1,100}|/[1-9][0-9]{0,99})?", typed):
        return typed
    number = Fraction(typed)
    return number.numerator if number.denominator == 1 else number


def read_count(ctx: click.Context, option: click.Parameter, typed: str) -> int:
    match = re.fullmatch(r"=?([0-9]{1,18})(?:e([0-9]{1,2}))?", re.sub(r"[,_]", "", typed.lower()))
    if not match or not int(match[1]):
        raise BoxcarsError(f'-n needs a number of rolls, 1 or more, such as 100000 or 1e6, not "{typed}".')
    return int(match[1]) * int(10 ** int(match[2] or 0))
