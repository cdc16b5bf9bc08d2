"""What a seat has left of its resources. Kept apart from the character, so that no edit refills it."""

from dataclasses import dataclass
from typing import Self

from boxcars.errors import BoxcarsError
from boxcars.sheets.character import Character
from boxcars.sheets.layout import Layout, Resource

MOST_OVER = 99


class CannotSpend(BoxcarsError):
    """The request is well formed, but the purse does not allow it."""


@dataclass(slots=True)
class Stock:
    """What is held of one resource. `full` is None until the purse has been fitted to a character."""

    left: int = 0
    full: int | None = None
    starts: int = 0
    spent_this_round: int = 0


class Purse:
    def __init__(self, layout: Layout, stored: dict[str, Stock]) -> None:
        self.layout = layout
        self.stocks = {name: Stock() for name in layout.resources} | stored

    def fit(self, character: Character) -> Self:
        """Follow a change of the sheet: down at once, but up only at the next refresh."""
        for name, resource in self.layout.resources.items():
            full, starts = (max(0, each(character.numbers)) for each in (resource.full, resource.starts))
            stock = self.stocks[name]
            if stock.full is None:
                stock.left = max(0, starts + stock.left)
            elif full < stock.full:
                stock.left = min(stock.left, full)
            stock.full, stock.starts = full, starts
        return self

    def objection(self, name: str, amount: int = 1) -> str | None:
        """Say why this cannot be spent now, if it cannot."""
        resource, stock = self.resource(name), self.stocks[name]
        if stock.left < amount:
            back = "" if resource.refresh == "never" else f"It comes back with the next {resource.refresh}. "
            return f"You have {stock.left or 'no'} {resource.label} left. {back}The GM can award more."
        if resource.per_round and stock.spent_this_round + amount > resource.per_round:
            return (
                f"You can spend no more {resource.label} this round: the limit is {resource.per_round}. "
                "Wait for the GM to start the next."
            )
        return None

    def spend(self, name: str, amount: int = 1) -> None:
        if objection := self.objection(name, amount):
            raise CannotSpend(objection)
        self.stocks[name].left -= amount
        self.stocks[name].spent_this_round += amount

    def refund(self, name: str, *, this_round: bool) -> None:
        stock = self.stocks[name]
        stock.left += 1
        if this_round:
            stock.spent_this_round = max(0, stock.spent_this_round - 1)

    def award(self, name: str, amount: int, *, beyond_full: bool) -> None:
        resource, stock = self.resource(name), self.stocks[name]
        left, full = stock.left + amount, stock.full or 0
        if left < 0:
            raise CannotSpend(f"There is {stock.left or 'no'} {resource.label} to take back.")
        if amount > 0 and left > full + MOST_OVER:
            raise CannotSpend(f"This character can hold at most {full + MOST_OVER} {resource.label}.")
        if amount > 0 and left > full and not beyond_full:
            source = self.layout.labels.get(resource.full.text)
            limit = f"{source}, here {full}" if source else full
            raise CannotSpend(f'{resource.label} normally stops at {limit}. Send "beyond_full" to pass it.')
        stock.left = left

    def refresh(self, *, is_evening: bool) -> None:
        for name, resource in self.layout.resources.items():
            stock = self.stocks[name]
            if resource.refresh == "round" or (is_evening and resource.refresh == "evening"):
                stock.left = stock.starts
            stock.spent_this_round = 0

    def resource(self, name: str) -> Resource:
        if name not in self.layout.resources:
            known = ", ".join(self.layout.resources) or "none"
            raise BoxcarsError(f"{self.layout.title} has no resource {name[:40]!a}. It has: {known}.")
        return self.layout.resources[name]
