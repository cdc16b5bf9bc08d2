"""What exact odds and a simulation have in common. Each is a table of weights, worked out or counted."""

from __future__ import annotations

import math
from abc import abstractmethod
from collections.abc import ItemsView, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from numbers import Integral, Real
from typing import Any

from boxcars.binding.rows import Part, Row
from boxcars.errors import BoxcarsError, OverBudget, suggestion
from boxcars.exact.algebra.weights import Weights
from boxcars.explain.reading import reading
from boxcars.explain.values import Outcome, outcome, shown, unit_of
from boxcars.model import facts
from boxcars.model.kinds import kind_of
from boxcars.model.numbers import COMPARISONS, Number, ends
from boxcars.model.tree import GameRoll, Until, Versus
from boxcars.render.json_form import Json, summary_json
from boxcars.render.report import Chance, Report, Section, Summary
from boxcars.results.reported import Reported

_SMALLEST, _LARGEST = math.nextafter(0, 1), math.nextafter(1, 0)


def share(weight: int, total: int) -> float:
    """What is possible is never 0 and what is uncertain never 1, even where a float would round to it."""
    return float(weight == total) if weight in (0, total) else min(weight / total or _SMALLEST, _LARGEST)


class Distribution(Reported, Mapping[Outcome, float]):
    """A value that is not a key may still be looked up: its chance is 0, or too small to be listed."""

    _table: Weights
    _listed: Sequence[Number]
    """The table's values that are keys, in rising order."""
    _unranked: Sequence[Any]
    """The texts or records that it gives, in the order in which the table numbers them."""

    def __init__(self, row: Row, notes: Sequence[str], name: str | None) -> None:
        """Only an output of an AnyDice program has a `name`."""
        self._row, self._kind = row, kind_of(row.roll)
        self._is_ranked = self._kind.form == "number"
        self._is_words = not self._is_ranked or any(isinstance(word, str) for word in self._kind.words or ())
        self.text, self.name, self.hints = row.text, name, row.hints
        self.notes = tuple(notes)
        """What else to know of these figures, in sentences."""

    @property
    @abstractmethod
    def mean(self) -> float | None: ...

    @cached_property
    def _words(self) -> Sequence[Outcome] | None:
        return self._kind.words if self._is_ranked else [outcome(each, self._kind) for each in self._unranked]

    @cached_property
    def _chances(self) -> dict[Outcome, float]:
        known, total, listed = self._table.known, self._table.total, self._listed
        weights = list(map(known.__getitem__, listed))
        # Long division is half of a large sum's time, so a symmetric table has only one half divided.
        mirrored = len(weights) // 2 if weights == weights[::-1] else 0
        chances = [weight / total or _SMALLEST for weight in weights[: len(weights) - mirrored]]
        chances += reversed(chances[:mirrored])
        if 1.0 in chances:
            chances = [share(weight, total) for weight in weights]
        return dict(zip(map(self._outcome, listed) if self._words else listed, chances, strict=True))

    def __getitem__(self, value: Outcome) -> float:
        chance = self._chances.get(value)
        return self._chance("=", self._number(value)) if chance is None else chance

    def __contains__(self, value: object) -> bool:
        return value in self._chances

    def __iter__(self) -> Iterator[Outcome]:
        return iter(self._chances)

    def __len__(self) -> int:
        return len(self._chances)

    def get(self, value: Outcome, default: Any = None) -> Any:
        return self._chances.get(value, default)

    def items(self) -> ItemsView[Outcome, float]:
        return self._chances.items()

    @property
    def reading(self) -> str:
        """The roll in plain words."""
        return reading(self._row.roll) if self.name is None else self.text

    @property
    def numeric_mean(self) -> float:
        """The mean, typed as a number. For results that are words it is an error."""
        if self.mean is None:
            raise BoxcarsError(f"The results of {self.text} have no mean. Ask for the chance of one of them.")
        return self.mean

    @property
    def spread(self) -> float | None:
        """The standard deviation. Values are moved near 0 first, so that large ones lose no digits."""
        if (mean := self.mean) is None:
            return None
        known, total = self._table.known, self._table.total
        centre = min(known, key=lambda value: abs(value - mean))
        moves = [(float(value - centre), weight / total) for value, weight in known.items()]
        shift = math.fsum(move * chance for move, chance in moves)
        return math.sqrt(math.fsum((move - shift) ** 2 * chance for move, chance in moves))

    def at_least(self, value: Outcome) -> float:
        """Return the chance of this value or a better one."""
        self._refuse_unranked()
        return self._chance(">=", self._number(value))

    def at_most(self, value: Outcome) -> float:
        """Return the chance of this value or a worse one."""
        self._refuse_unranked()
        return self._chance("<=", self._number(value))

    def _chance(self, sign: str, number: Number) -> float:
        return share(self._known_weight(sign, number), self._table.total)

    def _chance_to_pass(self, mark: Number) -> float:
        try:
            return self._chance(">=", mark)
        except OverBudget:  # Odds that were found must print, and even this bound is within 1e-12.
            return share(
                self._known_weight(">=", mark) or sum(self._table.unknown.values()), self._table.total
            )

    def _known_weight(self, sign: str, number: Number) -> int:
        known, passes = self._table.known, COMPARISONS[sign]
        return known.get(number, 0) if sign == "=" else sum(w for v, w in known.items() if passes(v, number))

    def quantile(self, share: float | Fraction) -> Outcome:
        """Return the worst value whose `at_most` reaches this share, from 0 to 1."""
        self._refuse_unranked()
        if not (isinstance(share, int | float | Real) and 0 <= share <= 1):
            raise BoxcarsError("A quantile is a number from 0 to 1, such as 0.9.")
        if (number := self._quantile(_as_written(share))) is None:
            raise BoxcarsError(f"{self.text} has no known value that far out. Ask for one nearer 0.5.")
        return self._outcome(number)

    def _quantile(self, share: Fraction) -> Number | None:
        table, below = self._table, 0
        if share in (0, 1):
            return self._ends()[int(share)]
        if min(share, 1 - share) * table.total <= sum(table.unknown.values()):
            return None
        for value in sorted(table.known):
            below += table.known[value]
            # Weight that may lie here counts, or rounding would move the median of an even split.
            doubtful = sum(weight for span, weight in table.unknown.items() if span.low <= value)
            if below + doubtful >= share * table.total:
                return value
        return None

    def _ends(self) -> list[Number | None]:
        """Return the least and the greatest value, unless it is endless or lies among the unknown."""
        known = self._table.known
        reach = ends(self._table.ends()) if known else (-math.inf, math.inf)
        return [None if isinstance(end, float) or end not in known else end for end in reach]

    @property
    def median(self) -> Outcome:
        """A value that can come up: the worse one, where two share the middle."""
        return self.quantile(0.5)

    def _refuse_unranked(self) -> None:
        if not self._is_ranked:
            raise BoxcarsError(
                f"The results of {self.text} have no order. Ask for the chance of one of them."
            )

    def _outcome(self, number: Number) -> Outcome:
        if self._words:
            return self._words[int(number)]
        return number.numerator if number.denominator == 1 else number

    def _number(self, value: object) -> Number:
        words = [shown(word) for word in self._words or ()]
        if isinstance(value, str | tuple) and shown(value) in words:
            return words.index(shown(value))
        may_be_unseen = isinstance(value, tuple if self._kind.labels else str) and not self._is_ranked
        if may_be_unseen and (self._kind.labels or any(len(text) > 1 for text in self._kind.texts)):
            return -1
        if isinstance(value, Integral) and not self._is_words:
            return int(value)
        if isinstance(value, Real) and math.isfinite(value) and not self._is_words:
            return _as_written(value)
        advice = suggestion(str(value), words) if words else "Use a number."
        raise BoxcarsError(f'"{value}" is not a value of {self.text}. {advice}')

    @abstractmethod
    def _listed_chance(self, place: Number, p: float, at_least: float) -> Chance: ...

    def summary(self, at_least: Outcome | None = None) -> Summary:
        """Return every figure that a painter shows, with the chance of `at_least` if that is asked."""
        table, listed, roll = self._table, self._listed, facts.unlabelled(self._row.roll)
        beyond = sum(weight for span, weight in table.unknown.items() if span.low > listed[-1])
        beyond += self._known_weight(">", listed[-1]) if len(listed) < len(table.known) else 0
        above = list(accumulate(map(table.known.__getitem__, reversed(listed)), initial=beyond))[1:]
        above.reverse()
        if above:
            above[0] += sum(w for span, w in table.unknown.items() if listed[0] <= span.low <= listed[-1])
        shares = [share(weight, table.total) for weight in above]
        mark, unit = facts.pass_mark(roll), unit_of(roll)
        games = (node.wording for node in facts.walk(roll, into_games=False) if isinstance(node, GameRoll))
        return Summary(
            row=self._row,
            reading=self.reading,
            name=self.name,
            notes=self.notes,
            words=self._words,
            is_ranked=self._is_ranked,
            labels=self._kind.labels,
            unit=unit and unit[1],
            every=roll.every if isinstance(roll, Until) else None,
            is_duel=isinstance(roll, Versus) and roll.duel,
            edited=[*dict.fromkeys(f"an edited {g.title} ({g.edited_in})" for g in games if g.edited_in)],
            pass_at=None if mark is None else self._outcome(mark),
            passing=None if mark is None or not listed else self._chance_to_pass(mark),
            mean=self.mean,
            spread=self.spread,
            chances=list(map(self._listed_chance, listed, self._chances.values(), shares)),
            asked=None if at_least is None else (at_least, self.at_least(at_least), None),
        )

    def report(self) -> Report:
        return Report([Section(Part(self.text, [self._row], ()), [self.summary()])], self.hints)

    def to_json(self) -> Json:
        return summary_json(self.summary())

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {self.name or self.text}: {len(self)} outcomes, mean {self.mean}>"


def _as_written(number: object) -> Fraction:
    """Return a number as it was written, so that 0.1 is a tenth, as it is in a roll."""
    return Fraction(number) if isinstance(number, int | Fraction) else Fraction(str(number))
