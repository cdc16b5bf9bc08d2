"""The result of one roll."""

from itertools import pairwise

from boxcars.binding.rows import Row
from boxcars.errors import BoxcarsError
from boxcars.model import facts
from boxcars.model.kinds import kind_of
from boxcars.model.tree import CONTEST, Until, Versus
from boxcars.play.player import Player
from boxcars.play.trace import Hand, Worked
from boxcars.render.figures import shown
from boxcars.render.json_form import Json, die_json, trace_json, value_json
from boxcars.render.report import HandShown, Hint, Outcome, RoundShown, Trace
from boxcars.render.screen import PLAIN, Screen, hint_lines
from boxcars.render.trace import trace_text
from boxcars.results import values, verdict
from boxcars.results.plain import plain_text
from boxcars.results.reading import reading
from boxcars.results.steps import Steps, die_shown


def _form(contest: Versus | Until | None) -> str:
    if isinstance(contest, Versus):
        return "opposed" if contest.duel else "team"
    return "cumulative" if contest else "single"


def _rounds(task: Until, worked: Worked) -> tuple[int, list[RoundShown]]:
    """The goal, and the way to it."""
    goal, *progress = (part.value for part in worked.parts)
    return goal, [
        RoundShown(number, total - before, total, task.every and values.duration(number, task.every))
        for number, (before, total) in enumerate(pairwise([0, *progress]), 1)
    ]


class Roll:
    """A roll that explains itself: `print` shows its trace."""

    __slots__ = ("_explained", "_played", "_row")

    def __init__(self, row: Row, played: Player) -> None:
        self._row, self._played = row, played
        self._explained: Trace | None = None

    @property
    def text(self) -> str:
        return self._row.text

    @property
    def reading(self) -> str:
        """The roll in plain words."""
        return reading(self._row.roll)

    @property
    def value(self) -> Outcome:
        """A number, `True` or `False`, a word such as `"win"`, or a tuple of joint tallies."""
        value, kind = self._played.worked.value, kind_of(self._row.roll)
        return value if type(value) is int and not kind.words else values.outcome(value, kind)

    @property
    def passed(self) -> bool | None:
        """Whether it met its pass mark, or `None` if it has none."""
        mark = facts.pass_mark(self._row.roll)
        return None if mark is None else self._played.worked.value >= mark

    def __bool__(self) -> bool:
        """A roll is true if it passed or, with no pass mark, if its value is not 0."""
        if (passed := self.passed) is not None:
            return passed
        if isinstance(value := self.value, str | tuple):
            raise BoxcarsError(
                f'{self.text} gave "{shown(value)}", and has no pass mark, so it is neither true nor false. '
                "Compare its value."
            )
        return value != 0

    @property
    def tallies(self) -> dict[str, Outcome]:
        """The figures behind the value, such as successes and total. A contest has none of its own."""
        return {} if facts.contest_of(self._row.roll) else verdict.tallies(self._played.hands[0])

    @property
    def faces(self) -> list[int | str]:
        """What each die or card showed, in the order that replays the roll."""
        return [die.face.shows for die in self._played.dice]

    @property
    def hints(self) -> tuple[Hint, ...]:
        """Where the text was likely meant otherwise: a message, and the other spelling."""
        return self._row.hints

    def _trace(self) -> Trace:
        if self._explained is None:
            roll, played = self._row.roll, self._played
            contest, hands = facts.contest_of(roll), list(map(self._hand, played.hands))
            goal, rounds = _rounds(contest, played.worked) if isinstance(contest, Until) else (None, [])
            said = verdict.verdict(roll, played)
            self._explained = Trace(
                self.reading, self._row.comment, _form(contest), hands, rounds, goal, said
            )
        return self._explained

    def _hand(self, hand: Hand) -> HandShown:
        contest, outcome, why = facts.contest_of(self._row.roll), None, None
        if isinstance(contest, Versus) and hand.outcome is not None:
            outcome, why = str(CONTEST[hand.outcome]), verdict.why(hand, self._played.hands[-1], contest)
        tallies = verdict.tallies(hand)
        return HandShown(
            hand.name,
            hand.round,
            hand.text,
            verdict.value_of(hand.worked),
            tallies,
            verdict.summary(hand, tallies),
            outcome,
            why,
            verdict.notes(hand),
            list(Steps(hand)),
        )

    def to_json(self) -> Json:
        roll, played = self._row.roll, self._played
        compared = verdict.comparison(played.worked)
        explained = trace_json(self._trace(), {id(die): place for place, die in enumerate(played.dice)})
        return {
            "text": self.text,
            "value": value_json(self.value),
            "tallies": {name: value_json(value) for name, value in self.tallies.items()},
            "passed": self.passed,
            "automatic": bool(facts.game_of(roll)) and not played.dice,
            "compared": compared and [value_json(verdict.value_of(side)) for side in compared.parts],
            "dice": [die_json(die_shown(die)) for die in played.dice],
            **explained,
        }

    def to_text(self, screen: Screen = PLAIN) -> str:
        return trace_text(self._trace(), screen.paint)

    def __str__(self) -> str:
        row = self._row
        if not (row.hints or row.comment) and (text := plain_text(row.roll, self._played)):
            return text
        return "\n".join([self.to_text(), *hint_lines(self.hints)])

    def __repr__(self) -> str:
        return f"<Roll {self.text}: {self.value!r}>"
