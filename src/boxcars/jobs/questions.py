"""What a job is, and the jobs that docs/http.md describes."""

from abc import abstractmethod
from functools import lru_cache
from typing import Annotated, ClassVar, Generic, TypeVar

from msgspec import Meta, Struct

from boxcars import api
from boxcars.api.meaning import Meanings, read
from boxcars.api.rolling import Faces
from boxcars.explain.view import RollView
from boxcars.render.json_form import SCHEMA, Answers, Json
from boxcars.results.odds import Odds
from boxcars.results.several import Results
from boxcars.rulebook.game import Game

BUDGET_SECONDS = 4.0
_PROGRAM_SECONDS = 1.0  # a choice or an AnyDice program must not keep other rolls waiting
_Reply = TypeVar("_Reply", covariant=True)


class Job(Struct, Generic[_Reply], forbid_unknown_fields=True):
    """A request, whose fields are those of its JSON. A misspelt one is refused, and never ignored."""

    name: ClassVar[str]
    most_bytes: ClassVar[int] = 16_000_000
    advice: ClassVar[str] = 'Try a smaller roll. In a terminal, "boxcars simulate" can estimate a large one.'
    """What to say of work that is past a limit."""

    @abstractmethod
    def run(self) -> _Reply: ...


@lru_cache(maxsize=8)  # a designer's file comes again with each keystroke in the roll
def game_in(file: str) -> Game:
    return api.parse_game(file, "The game file")


class Question(Job[_Reply]):
    """A job about the text of a roll."""

    text: str
    dialect: Annotated[str, Meta(max_length=40)] | None = None
    game: str | None = None
    """The text of a game file."""

    @property
    def games(self) -> list[Game]:
        return [] if self.game is None else [game_in(self.game)]

    def odds(
        self, exact: bool = False, faces: Faces | None = None, budget: float = BUDGET_SECONDS
    ) -> Results[Odds]:
        return api.odds_all(
            self.text, faces=faces, exact=exact, budget=budget, games=self.games, dialect=self.dialect
        )


class ReadText(Question[Meanings]):
    name = "read"

    def run(self) -> Meanings:
        return read(self.text, games=self.games, dialect=self.dialect)


class RollDice(Question[Answers[RollView]]):
    name = "roll"
    most_dice: ClassVar[int] = 100_000

    faces: list[int | str] | None = None
    seed: int | None = None

    def run(self) -> Answers[RollView]:
        return api.roll_all(
            self.text,
            seed=self.seed,
            faces=self.faces,
            games=self.games,
            dialect=self.dialect,
            max_dice=self.most_dice,
            budget=_PROGRAM_SECONDS,
        ).to_json()


class _ExactOdds(Question[_Reply]):
    exact: bool = False
    faces: list[int | str] | None = None


class FindOdds(_ExactOdds[Answers[Json]]):
    name = "odds"

    def run(self) -> Answers[Json]:
        return self.odds(self.exact, self.faces).to_json()


class FindOddsAsCsv(_ExactOdds[str]):
    name = "odds.csv"

    def run(self) -> str:
        return self.odds(self.exact, self.faces).to_csv()


class AuditText(Question[Json]):
    name = "audit"

    def run(self) -> Json:
        return api.audit(self.text, budget=BUDGET_SECONDS, games=self.games, dialect=self.dialect).to_json()


class DescribeGames(Job[Json]):
    """Describes the game that is given, or else the shipped ones."""

    name = "games"

    game: str | None = None

    @property
    def games(self) -> list[Game]:
        return api.shipped_games() if self.game is None else [game_in(self.game)]

    def run(self) -> Json:
        return {"schema": SCHEMA, "games": [game.to_json() for game in self.games]}


JOBS: tuple[type[Job[object]], ...] = (ReadText, RollDice, FindOdds, FindOddsAsCsv, AuditText, DescribeGames)
