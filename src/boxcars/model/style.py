"""How a game file has one of its rolls shown to its players."""

from collections.abc import Mapping

from boxcars.model.frozen import Frozen

DICE = "{}"
"""In a label, this stands for the dice that were thrown, such as d8."""


class Style(Frozen):
    """One is made for each roll of a file, and all calls of that roll share it."""

    labels: Mapping[str, str] = {}
    """What the players call some of the file's rules and dice."""
    legend: Mapping[str, str] = {}
    """What they call a die that scores, explodes or is dropped."""
    signs: Mapping[str, str] = {}
    """What is drawn for a word on a face."""
    steps: tuple[str, ...] | None = None
    """The rules whose values the trace shows below the dice. With `None`, it picks them itself."""
    marks: tuple[str, ...] | None = None
    """The rules whose looks mark the dice. With `None`, the dice keep the marks of the whole working."""

    __eq__ = object.__eq__
    __hash__ = object.__hash__

    def called(self, name: str, dice: str = "") -> str:
        """Return a rule's label, or else its name as words."""
        return self.labels.get(name, name.replace("_", " ")).replace(DICE, dice).strip()


NO_STYLE = Style()
