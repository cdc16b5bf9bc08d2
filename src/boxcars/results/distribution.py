"""What exact odds and a simulation have in common."""

from __future__ import annotations

import math
from abc import abstractmethod
from collections.abc import ItemsView, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from numbers import Integral, Real
from typing import Any

from boxcars.errors import BoxcarsError, suggestion
from boxcars.explain.values import Outcome, outcome, shown
from boxcars.model.numbers import Number
from boxcars.render.json_form import Json, summary_json
from boxcars.render.report import Asked, Chance, Report, Section, Summary
from boxcars.results.reported import Reported
from boxcars.results.subject import Row, Subject, kind_in, subject_of


class Distribution(Reported, Mapping[Outcome, float]):
    """A value that is not a key may still be looked up: its chance is 0, or too small to be listed."""

    def __init__(self, row: Row | Subject, name: str | None = None, notes: Sequence[str] = ()) -> None:
        self._row, self._kind = row, kind_in(row)
        self._is_ranked = self._kind.form == "number"
        self._is_words = not self._is_ranked or bool(
            self._kind.words and not isinstance(self._kind.words[0], bool)
        )
        self.name = name
        self.hints = () if isinstance(row, Subject) else row.hints
        self.notes = tuple(notes)
        """What else to know of these figures, in sentences."""

    @abstractmethod
    def _find_chances(self) -> dict[Outcome, float]: ...

    @abstractmethod
    def _chance(self, sign: str, number: Number) -> float: ...

    @abstractmethod
    def _quantile(self, share: Fraction) -> Number | None: ...

    @abstractmethod
    def summary(self, at_least: Outcome | None = None) -> Summary:
        """Return every figure that a renderer shows."""

    @property
    @abstractmethod
    def mean(self) -> float | None: ...

    @property
    @abstractmethod
    def spread(self) -> float | None: ...

    @abstractmethod
    def _unranked(self) -> Sequence[Any]:
        """Return the texts or records that it gives, in the order in which they are numbered."""

    @cached_property
    def _words(self) -> Sequence[Outcome] | None:
        return (
            self._kind.words
            if self._is_ranked
            else [outcome(value, self._kind) for value in self._unranked()]
        )

    def _refuse_unranked(self) -> None:
        if not self._is_ranked:
            raise BoxcarsError(
                f"The results of {self.text} have no order. Ask for the chance of one of them."
            )

    @cached_property
    def _chances(self) -> dict[Outcome, float]:
        return self._find_chances()

    @cached_property
    def _subject(self) -> Subject:
        return subject_of(self._row)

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
    def text(self) -> str:
        return self._row.text

    @property
    def reading(self) -> str:
        """The roll in plain words."""
        return self._subject.reading

    @property
    def numeric_mean(self) -> float:
        """The mean, typed as a number. For results that are words it is an error."""
        if self.mean is None:
            raise BoxcarsError(f"The results of {self.text} have no mean. Ask for the chance of one of them.")
        return self.mean

    def at_least(self, value: Outcome) -> float:
        """Return the chance of this value or a better one."""
        self._refuse_unranked()
        return self._chance(">=", self._number(value))

    def at_most(self, value: Outcome) -> float:
        """Return the chance of this value or a worse one."""
        self._refuse_unranked()
        return self._chance("<=", self._number(value))

    def quantile(self, share: float | Fraction) -> Outcome:
        """Return the worst value whose `at_most` reaches this share, from 0 to 1."""
        self._refuse_unranked()
        if not (isinstance(share, int | float | Real) and 0 <= share <= 1):
            raise BoxcarsError("A quantile is a number from 0 to 1, such as 0.9.")
        if (number := self._quantile(_as_written(share))) is None:
            raise BoxcarsError(f"{self.text} has no known value that far out. Ask for one nearer 0.5.")
        return self._outcome(number)

    @property
    def median(self) -> Outcome:
        """A value that can come up: the worse one, where two share the middle."""
        return self.quantile(0.5)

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

    def _summary(self, chances: Sequence[Chance], at_least: Outcome | None) -> Summary:
        subject, mark = self._subject, self._subject.pass_mark
        return Summary(
            text=self.text,
            reading=subject.reading,
            name=self.name,
            notes=self.notes,
            words=self._words,
            unit=subject.unit,
            every=subject.every,
            pass_at=None if mark is None else self._outcome(mark),
            passing=None if mark is None or not chances else self._chance(">=", mark),
            mean=self.mean,
            spread=self.spread,
            chances=chances,
            is_ranked=self._is_ranked,
            labels=self._kind.labels,
            is_duel=subject.is_duel,
            edited=subject.edited,
            asked=None if at_least is None else self._asked(at_least),
        )

    def _asked(self, value: Outcome) -> Asked:
        return Asked(value, self.at_least(value), None)

    def _report(self) -> Report[Summary]:
        return Report([Section(self.text, [self.summary()])], self._subject.comment, self.hints)

    def to_json(self) -> Json:
        return summary_json(self.summary())

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {self.name or self.text}: {len(self)} outcomes, mean {self.mean}>"


def _as_written(number: object) -> Fraction:
    """Return a number as it was written, so that 0.1 is a tenth, as it is in a roll."""
    return Fraction(number) if isinstance(number, int | Fraction) else Fraction(str(number))
