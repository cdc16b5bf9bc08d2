"""The jobs that only the page asks for. Their replies change with it."""

from contextlib import suppress
from functools import lru_cache
from importlib.util import find_spec
from typing import TypedDict, TypeVar

from boxcars import api
from boxcars.anydice.dialect import is_anydice
from boxcars.api import examples
from boxcars.api.meaning import CallView, read
from boxcars.errors import BoxcarsError, LimitError, OverBudget
from boxcars.jobs.questions import BUDGET_SECONDS, DescribeGames, Job, Question, game_in
from boxcars.render.json_form import Json
from boxcars.render.odds.view import Headline
from boxcars.render.page import page_json
from boxcars.render.records import summary_csv
from boxcars.render.spreadsheet import BYTE_ORDER_MARK
from boxcars.results.reported import Reported
from boxcars.rulebook.files import as_game_file, text_in
from boxcars.rulebook.game import Game
from boxcars.rulebook.samples import sample

_ESTIMATE_SECONDS = 2.0
_FORECAST_SECONDS = 1.0
_MOST_EXAMPLES = 12
_Reply = TypeVar("_Reply", covariant=True)


class WorthEstimating(LimitError):
    """The exact odds are out of reach, and a trial has shown that a simulation is not."""


class OfferGames(DescribeGames):
    """Describes the games, and all else that the form offers."""

    name = "page/games"

    def run(self) -> Json:
        return {
            "games": list(map(_for_the_form, self.games)),
            "dialects": [
                {"name": name, "title": title, "is_program": is_anydice(name)}
                for name, title in api.DIALECT_TITLES.items()
            ],
            "time_units": api.TIME_UNITS,
        }


@lru_cache(maxsize=64)
def _for_the_form(game: Game) -> Json:
    described, rolls = game.to_json(), list[Json]()
    calls = [call for example in game.examples[:_MOST_EXAMPLES] if (call := _call_in(example.text, game))]
    for roll, mechanic in zip(described["rolls"], game.mechanics.values(), strict=True):
        # The form starts from the numbers of a roll's first example, as all 0 would be no roll at all.
        given = next((call["arguments"] for call in calls if call["roll"] == roll["name"]), {})
        needed = {each.name: sample(each) for each in mechanic.signature.parameters if each.required}
        start = needed | {name: value for name, value in given.items() if value is not True}
        rolls.append({**roll, "start": start, "tallies": list(mechanic.tallies)})
    return {**described, "rolls": rolls}


def _call_in(text: str, game: Game) -> CallView | None:
    try:
        return read(text, games=[game])["results"][0]["call"]
    except BoxcarsError:
        return None


class _OddsOrEstimate(Question[_Reply]):
    advice = "Try a smaller roll."

    estimate: bool = False

    def answer(self) -> Reported:
        if self.estimate:
            return api.estimate(self.text, seconds=_ESTIMATE_SECONDS, games=self.games, dialect=self.dialect)
        return self.odds()


class DrawOdds(_OddsOrEstimate[Json]):
    name = "page/odds"

    brief: bool = False
    """Whether only the headline is wanted."""
    shipped: str | None = None
    """The text that puts the same question to the game that the designer's came from."""

    def run(self) -> Json:
        try:
            answer = self.answer()
        except OverBudget as error:
            if self.brief or not self._can_estimate():
                raise
            raise WorthEstimating(error.message) from None
        return page_json(answer.view(self._shipped()), brief=self.brief)

    def _can_estimate(self) -> bool:
        if find_spec("numpy") is None:  # a browser loads it only once an estimate is asked for
            return not is_anydice(self.dialect)
        return api.can_estimate(self.text, seconds=_ESTIMATE_SECONDS, games=self.games, dialect=self.dialect)

    def _shipped(self) -> Reported | None:
        if self.shipped is None or self.estimate:
            return None
        try:
            return api.odds_all(self.shipped, budget=BUDGET_SECONDS / 2, dialect=self.dialect)
        except BoxcarsError:  # the edit gave the roll a word or a number that the shipped game refuses
            return None


class Forecast(Headline):
    advice: list[str]


class ForecastRoll(Question[Forecast | None]):
    """Says how a roll stands while its real dice go in. Where that is slow, it says nothing."""

    name = "page/forecast"

    faces: tuple[int | str, ...] = ()

    def run(self) -> Forecast | None:
        try:
            results = self.odds(faces=self.faces, budget=_FORECAST_SECONDS)
        except BoxcarsError:
            return None
        if len(results) > 1 or is_anydice(self.dialect):
            return None
        return Forecast(**results.view().headline(), advice=list(results[0].advice))


class SaveOdds(_OddsOrEstimate[str]):
    name = "page/odds.csv"

    summary: bool = False

    def run(self) -> str:
        text = summary_csv(self.answer().report()) if self.summary else self.answer().to_csv()
        return text if text.isascii() else BYTE_ORDER_MARK + text


class OpenedFile(TypedDict):
    text: str


class OpenFile(Job[OpenedFile]):
    """Reads a file that a visitor chose. A random table with a mistake stays as it is, to be mended."""

    name = "page/open"

    file_name: str
    content: bytes

    def run(self) -> OpenedFile:
        text = text_in(self.content, self.file_name)
        with suppress(BoxcarsError):
            text = as_game_file(text, self.file_name, is_file=True)
        return OpenedFile(text=text)


class TriedExample(TypedDict):
    text: str
    faults: list[str]


class TriedGame(TypedDict):
    examples: list[TriedExample]
    unplayable: list[str]


class TryGame(Job[TriedGame]):
    name = "page/examples"

    game: str

    def run(self) -> TriedGame:
        game = game_in(self.game)
        tried = [TriedExample(text=each.text, faults=examples.faults(game, each)) for each in game.examples]
        return TriedGame(examples=tried, unplayable=examples.unplayable(game))


JOBS: tuple[type[Job[object]], ...] = (OfferGames, DrawOdds, ForecastRoll, SaveOdds, OpenFile, TryGame)
