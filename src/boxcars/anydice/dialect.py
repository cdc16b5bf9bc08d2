"""How a program is told from a roll. This loads nothing else, since every text passes it."""

import re

from boxcars.errors import BoxcarsError, ErrorView

ANYDICE = "anydice"
_OUTPUT = r"output(?![a-z])"
_PROGRAM = (
    rf'(?m)^[ \t\ufeff]*(function\s*:|{_OUTPUT})|\A\s*(\\|[A-Z_]+\s*:|loop\s|set\s*")(?s:.*)\b{_OUTPUT}'
)


class IsAProgram(BoxcarsError):
    """The text failed as a roll, and looks like an AnyDice program."""

    def _advised(self) -> str:
        return f"{self.message.removesuffix('.')}, as with --dialect {ANYDICE}."

    def to_json(self) -> ErrorView:
        return {**super().to_json(), "dialect": ANYDICE}


def is_anydice(dialect: object) -> bool:
    return dialect is not None and str(dialect).lower() == ANYDICE


def refuse_a_program(text: str) -> None:
    if re.search(_PROGRAM, text):
        raise IsAProgram(f"This looks like an AnyDice program. Choose the dialect {ANYDICE}.") from None
