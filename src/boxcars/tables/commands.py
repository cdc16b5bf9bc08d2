"""What a command is. Each stands in the module of its subject, as `rolls.Roll` does."""

from abc import abstractmethod
from typing import Annotated, ClassVar, Generic, TypeAlias, TypeVar

from msgspec import Meta, Struct

from boxcars.tables.events import Event
from boxcars.tables.seat import Seat

_Answer = TypeVar("_Answer")
# SQLite takes no whole number of more than 64 bits.
Whole: TypeAlias = Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)]


class Command(Struct, Generic[_Answer], forbid_unknown_fields=True):
    """Something that can be done at a table. Over HTTP, its fields are those of the request's JSON."""

    gm_only: ClassVar[str | None] = None
    """For a deed that is the GM's alone, the end of the sentence "Only the GM can"."""

    @abstractmethod
    def do(self, seat: Seat) -> _Answer:
        """Change the table, inside a transaction that any error undoes."""

    def do_if_allowed(self, seat: Seat) -> _Answer:
        if self.gm_only:
            seat.must_be_gm(self.gm_only)
        return self.do(seat)


class Correction(Command[Event]):
    """It throws no dice, so a rehearsal can tell what it would do."""
