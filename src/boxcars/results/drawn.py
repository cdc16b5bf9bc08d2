"""A roll of an AnyDice output, which has odds but no dice of its own."""

from collections.abc import Mapping, Sequence

from boxcars.binding.rows import Row
from boxcars.choosing.chooser import BestChooser
from boxcars.explain.view import RollView
from boxcars.model.dice import Die
from boxcars.model.tree import Constant, Dice, Scored
from boxcars.play.player import Player
from boxcars.play.sources import Source
from boxcars.results.roll import Roll


class Drawn(Roll):
    """One throw of a die whose faces are weighted as the output's values are."""

    __slots__ = ("name", "notes")

    def __init__(
        self, text: str, weights: Mapping[int, int], source: Source, name: str, notes: Sequence[str]
    ) -> None:
        roll = Scored(Dice(Constant(1), Die.numbered("d{odds}", weights)))
        super().__init__(Row(text, roll), Player(roll, text, source, BestChooser()))
        self.name, self.notes = name, tuple(notes)

    @property
    def reading(self) -> str:
        return f"{self.name}: {self.text}"

    def to_json(self) -> RollView:
        view = super().to_json()
        view["reading"], view["name"] = self.reading, self.name
        view["notes"] = view["hands"][0]["notes"] = list(self.notes)
        return view

    def __str__(self) -> str:
        return self.to_text()  # the text depends on the name too, so it is not remembered by the faces
