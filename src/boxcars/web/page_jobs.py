"""The questions that only the page asks. Their replies change with it."""

from functools import lru_cache
from typing import Any

from boxcars import api, examples
from boxcars.anydice.dialect import is_anydice
from boxcars.errors import BoxcarsError
from boxcars.render.json_form import Json
from boxcars.render.page.answer import answer_json, summary_csv
from boxcars.render.records import csv_text
from boxcars.render.report import Report, Summary
from boxcars.render.spreadsheet import BYTE_ORDER_MARK
from boxcars.results.reported import report_from
from boxcars.rulebook.game import Game
from boxcars.rulebook.samples import sample
from boxcars.web.asked import BUDGET_SECONDS, game_in, question_in
from boxcars.web.body import Body

_ESTIMATE_SECONDS = 2.0
_MOST_EXAMPLES = 12


def games(body: Body) -> object:
    """The shipped games, or the one in the body, and all else that the form offers."""
    body.only("game")
    return {
        "games": list(map(_game_json, [game_in(body)] if body.has("game") else api.shipped_games())),
        "dialects": [
            {"name": name, "title": title, "is_program": is_anydice(name)}
            for name, title in api.DIALECT_TITLES.items()
        ],
        "time_units": api.TIME_UNITS,
    }


@lru_cache(maxsize=64)
def _game_json(game: Game) -> Json:
    described = game.to_json()
    calls = [call for example in game.examples[:_MOST_EXAMPLES] if (call := _call_in(example.text, game))]
    for roll, mechanic in zip(described["rolls"], game.mechanics.values(), strict=True):
        # The form starts from the numbers of a roll's first example, as all 0 would be no roll at all.
        given: Json = next((call["arguments"] for call in calls if call["roll"] == roll["name"]), {})
        needed = {each.name: sample(each) for each in mechanic.signature.parameters if each.required}
        roll["start"] = needed | {name: value for name, value in given.items() if value is not True}
        roll["tallies"] = list(mechanic.tallies)
    return described


def _call_in(text: str, game: Game) -> Json | None:
    try:
        call: Json | None = api.read(text, games=[game])["results"][0]["call"]
    except BoxcarsError:
        return None
    return call


def _report(question: dict[str, Any], is_estimate: bool, budget: float = BUDGET_SECONDS) -> Report[Summary]:
    if not is_estimate:
        return report_from(api.odds_all(**question, budget=budget))
    return report_from(api.estimate(seconds=_ESTIMATE_SECONDS, **question))


def odds(body: Body) -> object:
    """`shipped` is the text that puts the same question to the game that the designer's came from."""
    question, is_estimate = question_in(body, "estimate", "brief", "shipped"), body.flag("estimate")
    report, shipped = _report(question, is_estimate), None
    if body.has("shipped") and not is_estimate:
        try:
            shipped = _report(
                question | {"text": body.text("shipped"), "games": []}, False, BUDGET_SECONDS / 2
            )
        except BoxcarsError:  # the edit gave the roll a word or a number that the shipped game refuses
            shipped = None
    return answer_json(report, shipped, brief=body.flag("brief"))


def odds_csv(body: Body) -> str:
    report = _report(question_in(body, "estimate", "summary"), body.flag("estimate"))
    text = summary_csv(report) if body.flag("summary") else csv_text(report)
    return text if text.isascii() else BYTE_ORDER_MARK + text


def run_examples(body: Body) -> object:
    body.only("game")
    game = game_in(body)
    return {
        "examples": [{"text": each.text, "faults": examples.faults(game, each)} for each in game.examples],
        "unplayable": examples.unplayable(game),
    }
