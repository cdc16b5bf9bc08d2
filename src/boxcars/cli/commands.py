"""One function for each command. No rule of any game is here."""

import sys
from itertools import accumulate
from typing import Unpack

import click

from boxcars import api
from boxcars.api.rolling import Faces
from boxcars.cli import arguments, hosting, output, progress
from boxcars.cli.arguments import Shared, TextCommand, game_option, seed_option, so_far_option, takes_a_roll
from boxcars.errors import BoxcarsError, printable
from boxcars.explain.reading import reading
from boxcars.results.several import Results
from boxcars.rulebook.game import Game


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="boxcars")
def boxcars() -> None:
    """Roll dice, score real ones, and find exact odds, from one line of text.

    \b
      boxcars roll 4d6kh3
      boxcars odds "2d20kh1 + 5 >= 15"
      boxcars games
    """


@boxcars.command(cls=TextCommand)
@takes_a_roll
@seed_option
@click.option("--faces", metavar="1,5,6", help="Score real dice: a pool at a time, wave by wave.")
@click.option("--ask", is_flag=True, help="Ask for the faces of real dice as they are needed.")
@click.option("--working", is_flag=True, help="Show every rule that a game roll works out.")
def roll(
    text: str,
    as_json: bool,
    seed: int | None,
    faces: str | None,
    ask: bool,
    working: bool,
    **shared: Unpack[Shared],
) -> None:
    """Roll TEXT, and show how the result came about."""
    given = None if faces is None else api.split_faces(faces)
    if not ask:
        output.show(api.roll_all(text, seed=seed, faces=given, **shared), as_json, working)
        return
    if seed is not None:
        raise BoxcarsError("Real dice need no seed. Give --ask or --seed, not both.")
    from boxcars.cli.asking import Asker

    parts, asker = api.parse(text, shared["games"], shared["dialect"]), Asker(given or ())
    click.echo("\n".join(reading(row.roll) for part in parts for row in part.rows), err=True)
    rolls = api.play(parts, asker, budget=shared["budget"])
    asker.given.finish()
    output.show(Results(rolls, parts), as_json, working)


@boxcars.command(cls=TextCommand)
@takes_a_roll
@so_far_option
@click.option("--exact", is_flag=True, help="Add true fractions.")
@click.option("--at-least", metavar="N", help="Give the chance of N or more.")
@click.option("--csv", is_flag=True, help="Print a table for a spreadsheet.")
@click.option("--chart", metavar="FILE", help="Also draw a chart, as .png, .svg or .pdf.")
def odds(
    text: str,
    as_json: bool,
    faces: Faces,
    exact: bool,
    at_least: str | None,
    csv: bool,
    chart: str | None,
    **shared: Unpack[Shared],
) -> None:
    """Show the exact odds of TEXT. Ranges such as 1..6 make a sweep or a grid."""
    if csv and as_json:
        raise BoxcarsError("Only one format can be printed. Give --csv or --json, not both.")
    if chart is not None:
        from boxcars.render.charts import chart_format

        chart_format(chart)
    with progress.shown("Working out the odds") as watch:
        results = api.odds_all(text, faces=faces, exact=exact, watch=watch, **shared)
    if at_least is not None:
        results = results.asking(arguments.read_value(at_least))
    if chart is not None:
        results.chart(chart)
    if csv:
        output.show_csv(results)
    else:
        output.show(results, as_json)


@boxcars.command(cls=TextCommand)
@takes_a_roll
@click.option(
    "-n",
    "count",
    default="1000000",
    metavar="COUNT",
    callback=arguments.read_count,
    show_default=True,
    help="How many times to roll.",
)
@seed_option
@so_far_option
def simulate(
    text: str, as_json: bool, count: int, seed: int | None, faces: Faces, **shared: Unpack[Shared]
) -> None:
    """Roll TEXT many times, and count what comes up. Ctrl-C stops early and reports."""
    so_far, run = api.start_simulation(text, count, seed, faces, **shared)
    wanted = count * len(so_far())
    try:
        with progress.shown("Rolling (Ctrl-C stops and reports)") as watch:
            for done in accumulate(run):
                watch(done, wanted)
    except KeyboardInterrupt:
        output.show(so_far(), as_json)
        sys.exit(130)
    output.show(so_far(), as_json)


@boxcars.command(cls=TextCommand)
@takes_a_roll
def audit(text: str, as_json: bool, **shared: Unpack[Shared]) -> None:
    """Warn of faults in TEXT, such as a step up a range that makes things worse."""
    with progress.shown("Working out the odds"):
        findings = api.audit(text, **shared)
    output.show(findings, as_json)


@boxcars.command("games")
@click.argument("name", required=False)
@game_option
@click.option("--file", "as_file", is_flag=True, help="Print the game's file, to start one of your own from.")
def games_(name: str | None, games: list[Game], as_file: bool) -> None:
    """List the games, or explain one: its words, its rulings and examples."""
    if name is None and as_file:
        raise BoxcarsError("--file needs the name of a game, as in boxcars games NAME --file.")
    if name is None:
        output.list_games([*games, *api.shipped_games()])
    elif as_file:
        click.echo(api.game_named(name, games).text.encode(), nl=False)  # as bytes, so that it stays UTF-8
    else:
        output.explain_game(api.game_named(name, games))


@boxcars.command()
@click.argument("file")
def check(file: str) -> None:
    """Validate a game file, and run its worked examples."""
    from boxcars.api.examples import faults, unplayable
    from boxcars.sheets.section import layout_or_warning

    game, wrong = api.load_game(file), []
    for warning in filter(None, [*game.warnings, layout_or_warning(game)[1]]):
        click.echo(printable(f"Warning: {warning}"), err=True)
    if stuck := unplayable(game):
        raise BoxcarsError(f"{file} has a roll that cannot be played. {stuck[0]}")
    for number, example in enumerate(game.examples, 1):
        found = faults(game, example)
        click.echo(f"{'WRONG' if found else 'ok':<6}{example.text}")
        wrong += [f"at examples[{number}] ({example.text}): {fault}" for fault in found]
    for fault in wrong:
        click.echo(printable(f"{file}, {fault}"), err=True)
    if wrong:
        raise BoxcarsError(f"Not every example in {file} holds. Correct the rule, or the example.")
    count = len(game.examples)
    held = f"{count} of {count} examples hold" if count else "it has no examples yet"
    click.echo(f"{game.title} is valid, and {held}.")


for command in hosting.COMMANDS:
    boxcars.add_command(command)
