"""What the renderers read: an answer as plain typed values, with nothing of the engine in it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Generic, Literal, NamedTuple, TypeAlias, TypeVar

from boxcars.explain.values import Outcome

Setting: TypeAlias = int | str
"""One value of a range: a number, or a word where the sweep is over a choice."""
Hint: TypeAlias = tuple[str, str | None]
"""What the text may have been meant to say, and the text that says it."""

_T = TypeVar("_T")


class Chance(NamedTuple):
    value: Outcome
    place: int | Fraction
    """Where the value lies on the roll's scale. Words count from 0, worst first."""
    p: float
    at_least: float
    fraction: Fraction | None = None
    times: int = 0
    """How often it came up in a simulation."""
    interval: tuple[float, float] | None = None


class Exact(NamedTuple):
    """What only exact odds have. An end is `None` where there is none, or it is not known."""

    lowest: Outcome | None
    highest: Outcome | None
    unlisted: float
    error: float
    with_fractions: bool
    mean_fraction: Fraction | None
    win_eventually: float | None


class Sampled(NamedTuple):
    """What only a simulation has."""

    n: int
    stopped: bool
    mean_interval: tuple[float, float] | None


class Asked(NamedTuple):
    """The chance of at least a value that the user named."""

    value: Outcome
    p: float
    fraction: Fraction | None


class Summary(NamedTuple):
    """The odds of one roll, or what came up in a simulation of it."""

    text: str
    reading: str
    name: str | None
    notes: Sequence[str]
    words: Sequence[Outcome] | None
    unit: str | None
    every: tuple[float, str] | None
    """The time that one round takes."""
    pass_at: Outcome | None
    passing: float | None
    mean: float | None
    spread: float | None
    chances: Sequence[Chance]
    exact: Exact | None = None
    sampled: Sampled | None = None
    asked: Asked | None = None
    is_ranked: bool = True
    """Whether its values run from worst to best. Texts and joint tallies do not."""
    labels: Sequence[str] = ()
    """The names of joint tallies."""
    given: tuple[float, Fraction | None] | None = None
    """The chance of the condition after `given`."""
    is_duel: bool = False
    edited: Sequence[str] = ()
    """The games of the roll that a user has edited, and that must not pass for the shipped ones."""

    @property
    def kind(self) -> Literal["number", "truth", "word"]:
        if not self.words:
            return "number"
        return "truth" if isinstance(self.words[0], bool) else "word"

    @property
    def unlisted(self) -> float:
        return self.exact.unlisted if self.exact else 0.0

    @property
    def goes_higher(self) -> bool:
        """Whether values above the listed ones may come up."""
        return bool(self.exact and self.exact.unlisted and self.exact.highest is None)

    @property
    def goes_lower(self) -> bool:
        return bool(self.exact and self.exact.unlisted and self.exact.lowest is None)


class Axis(NamedTuple):
    """One range of a sweep."""

    name: str
    values: Sequence[Setting]
    more_is_worse: bool = False


class Section(NamedTuple, Generic[_T]):
    """The answers to what lies between two semicolons."""

    text: str
    answers: Sequence[_T]
    points: Sequence[tuple[Setting, ...]] = ((),)
    """Each answer's value of each axis."""
    axes: Sequence[Axis] = ()
    label: str | None = None
    wanted: float | None = None
    """The chance that the sweep is asked to reach."""

    def by_point(self) -> dict[tuple[Setting, ...], _T]:
        """Return one answer for each value of the ranges, where `5x` gives several."""
        return dict(zip(self.points, self.answers, strict=True))

    def axis_names(self) -> list[str]:
        """Return the names of its ranges, with no two alike."""
        names = [axis.name for axis in self.axes]
        if len(set(names)) == len(names):
            return names
        places = ["first", "second"] if len(names) == 2 else [f"range {n + 1}" for n in range(len(names))]
        return [f"{place} {name}" for place, name in zip(places, names, strict=True)]


class Report(NamedTuple, Generic[_T]):
    """The answers to a whole text."""

    sections: Sequence[Section[_T]]
    comment: str | None = None
    hints: Sequence[Hint] = ()

    def answers(self) -> Iterator[_T]:
        return (answer for section in self.sections for answer in section.answers)


@dataclass(frozen=True)
class Finding:
    """One thing that an audit has to say."""

    kind: str
    rolls: tuple[str, ...]
    message: str
    figures: dict[str, float] = field(default_factory=dict)
