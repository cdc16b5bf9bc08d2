"""What each spelling means, for our own notation and for other tools'. A new dialect is one more entry."""

from collections.abc import Mapping
from enum import Enum
from typing import Literal, NamedTuple, TypeAlias

from boxcars.errors import BoxcarsError, suggestion
from boxcars.model import scores, steps
from boxcars.model.dice import Die


class Keeping(NamedTuple):
    """A modifier that keeps or drops so many dice from one end."""

    highest: bool
    drop: bool

    @property
    def verb(self) -> str:
        return "drop" if self.drop else "keep"


class Throwing(NamedTuple):
    """A modifier that throws dice again."""

    effect: Literal["add", "replace", "compound"]
    once: bool = False
    penalty: int = 0


class Action(Enum):
    """A modifier that has a way of its own to be read."""

    ONLY, EXCEPT = "only", "except"
    COUNT, FAIL, ADDED = "count", "fail", "added"
    NTH, BY = "nth", "by"
    DISPUTED_REROLL, DISPUTED_COUNT = "r", "cs"
    # Roll20's. Those that only mark or sort the dice change nothing.
    MARK, SORT, MARK_SETS, COUNT_SETS = "mark", "sort", "m", "mt"
    # Avrae's.
    ADVANTAGE, DISADVANTAGE = "adv", "dis"
    # Foundry's, which say what each die counts as.
    SUCCESSES, FAILURES, EVEN, ODD = "successes", "failures", "even", "odd"
    DEDUCT, SUBTRACT, MARGIN = "deduct", "subtract", "margin"


Meaning: TypeAlias = Keeping | Throwing | Action | type[steps.Change] | type[scores.Score]
"""A change or a score that has a field takes a number."""
EXPLODE, EXPLODE_ONCE = Throwing("add"), Throwing("add", once=True)
REROLL, REROLL_ONCE = Throwing("replace"), Throwing("replace", once=True)


class Dialect(NamedTuple):
    title: str
    modifiers: Mapping[str, Meaning]
    """The meaning of each spelling that may follow dice."""
    signs: Mapping[str, str]
    """The comparison that each sign stands for in a condition."""
    operators: Mapping[str, str]
    dice: Mapping[str, Die]
    """Those that have a letter or a sign in place of their sides."""
    uncovered: Mapping[str, str] = {}
    """Spellings that are refused, and why."""
    conditions: Literal["signs", "selectors", "caps"] = "signs"
    """How a modifier says which dice: `ro<=2`; Avrae's `rol1`; Foundry's `r2<3`."""
    command_marks: str = "/"
    """What may stand before a leading `r` or `roll`."""
    comments: Literal["marked", "words", "all"] = "marked"
    """What is a comment after a whole roll: only what follows `#`; words too; or anything."""
    most_dice: int | None = None
    reroll_default: int | None = None
    comparison_counts: bool = False
    throws_before_keeps: bool = False
    neighbours_join: bool = False
    lone_member_is_dice: bool = False
    inline_rolls: bool = False
    """Whether `[[1d20]]` is a roll, which may stand in a sentence."""
    rounds_dice: bool = False
    """Whether a number of dice or of sides is rounded to the nearest."""
    tests_faces: bool = False
    """Whether modifiers test the face that a die shows, whatever an earlier one made it count as."""
    whole_totals: bool = False
    """Whether a result is cut toward zero, and a comparison gives 1 or 0. Comparisons may then be chained."""
    round_groups: bool = False
    advantage: bool = False
    """Whether `adv` and `dis` double a leading d20."""

    @property
    def words_are_comment(self) -> bool:
        return self.comments != "marked"


_SIGNS = {">=": ">=", "≥": ">=", "<=": "<=", "≤": "<=", ">": ">", "<": "<", "=": "=", "==": "="}
_ARITHMETIC = {sign: sign for sign in "+-*/%"}
_JOINING = {"mod": "%", **{word: word for word in ("and", "or", "without", "beats")}}
_PERCENTILE, _FATE = Die("d%", range(1, 101)), Die("dF", range(-1, 2))
_KEEPS: dict[str, Meaning] = {
    "k": Keeping(highest=True, drop=False),
    "kh": Keeping(highest=True, drop=False),
    "kl": Keeping(highest=False, drop=False),
    "d": Keeping(highest=False, drop=True),
    "dl": Keeping(highest=False, drop=True),
    "dh": Keeping(highest=True, drop=True),
}
_COMMON: dict[str, Meaning] = {
    **_KEEPS,
    "!": EXPLODE,
    "!!": Throwing("compound"),
    "!p": Throwing("add", penalty=1),
    "!!p": Throwing("compound", penalty=1),
    "ro": REROLL_ONCE,
}

BOXCARS = Dialect(
    title="Boxcars",
    modifiers={
        **_COMMON,
        "!o": EXPLODE_ONCE,
        "rr": REROLL,
        "min": steps.AtLeast,
        "max": steps.AtMost,
        "count": Action.COUNT,
        "fail": Action.FAIL,
        "added": Action.ADDED,
        "only": Action.ONLY,
        "except": Action.EXCEPT,
        "nth": Action.NTH,
        "by": Action.BY,
        "matches": scores.Matches,
        "height": scores.Height,
        "sets": scores.Sets,
        "run": scores.Run,
        "distinct": scores.Distinct,
        "highs": scores.Highs,
        "size": scores.Size,
        "r": Action.DISPUTED_REROLL,
        "cs": Action.DISPUTED_COUNT,
    },
    signs=_SIGNS,
    operators={**_SIGNS, **_ARITHMETIC, **_JOINING, "^": "^", "**": "^"},
    dice={"%": _PERCENTILE, "f": _FATE},
)

_ROLL20_SIGNS = {**_SIGNS, ">": ">=", "<": "<="}
ROLL20 = Dialect(
    title="Roll20",
    modifiers={
        **_COMMON,
        "r": REROLL,
        "f": Action.FAIL,
        "cs": Action.MARK,
        "cf": Action.MARK,
        "s": Action.SORT,
        "sa": Action.SORT,
        "sd": Action.SORT,
        "m": Action.MARK_SETS,
        "mt": Action.COUNT_SETS,
    },
    signs=_ROLL20_SIGNS,
    operators={**_ROLL20_SIGNS, **_ARITHMETIC, "%": "rem", "^": "^", "**": "pow"},
    dice=BOXCARS.dice,
    uncovered={
        spelling: f"This dialect does not cover {what}, as they need a Roll20 campaign. {advice}."
        for spelling, what, advice in (
            ("@{", "attributes", "Write the number"),
            ("?{", "queries", "Write the answer"),
            ("&{", "the turn order and templates", "Take this out"),
            ("t[", "rollable tables", "A game file can hold a random table"),
        )
    },
    comments="words",
    reroll_default=1,
    comparison_counts=True,
    throws_before_keeps=True,
    neighbours_join=True,
    lone_member_is_dice=True,
    inline_rolls=True,
    rounds_dice=True,
)

_TENS = range(0, 100, 10)
AVRAE = Dialect(
    title="Avrae",
    modifiers={
        "k": Action.ONLY,
        "p": Action.EXCEPT,
        "rr": REROLL,
        "ro": REROLL_ONCE,
        "e": EXPLODE,
        "ra": EXPLODE_ONCE,
        "mi": steps.AtLeast,
        "ma": steps.AtMost,
    },
    signs={"<": "<", ">": ">"},
    operators={
        **{sign: op for sign, op in _SIGNS.items() if sign != "="},
        **_ARITHMETIC,
        "//": "//",
        "!=": "!=",
    },
    dice={"%": Die.numbered(f"d{{{','.join(map(str, _TENS))}}}", dict.fromkeys(_TENS, 1))},
    uncovered={"df": "Avrae has no Fate dice. For four, write 4d3 - 8."},
    conditions="selectors",
    command_marks="!/",
    comments="all",
    most_dice=1000,
    whole_totals=True,
    round_groups=True,
    advantage=True,
)

FOUNDRY = Dialect(
    title="Foundry",
    modifiers={
        **_KEEPS,
        "r": REROLL_ONCE,
        "rr": REROLL,
        "x": EXPLODE,
        "xo": EXPLODE_ONCE,
        "min": steps.AtLeast,
        "max": steps.AtMost,
        "cs": Action.SUCCESSES,
        "cf": Action.FAILURES,
        "even": Action.EVEN,
        "odd": Action.ODD,
        "df": Action.DEDUCT,
        "sf": Action.SUBTRACT,
        "ms": Action.MARGIN,
    },
    signs={sign: op for sign, op in _SIGNS.items() if sign != "=="},
    operators={**_ARITHMETIC, **_JOINING, "%": "rem"},
    dice={"f": _FATE},
    uncovered={
        "d%": "The public copies of Foundry's code have no d%. Write d100.",
        "@": "This dialect does not cover a character's data, as it needs a Foundry world. Write the number.",
        **dict.fromkeys(
            ("//", "**", "^"), "Foundry's operators are + - * / and %. Write the roll with those."
        ),
        **dict.fromkeys(
            ("<", ">", "=", "!=", "≥", "≤"),
            "Foundry has no comparison of totals. To count dice, write cs>=5; for a margin, ms>=15.",
        ),
    },
    conditions="caps",
    most_dice=999,
    reroll_default=1,
    inline_rolls=True,
    tests_faces=True,
)

DIALECTS = {"boxcars": BOXCARS, "roll20": ROLL20, "avrae": AVRAE, "foundry": FOUNDRY}


def dialect_named(name: str | None) -> Dialect:
    if name is None:
        return BOXCARS
    if dialect := DIALECTS.get(name := str(name).lower()):
        return dialect
    raise BoxcarsError(f'There is no dialect "{name}". {suggestion(name, [*DIALECTS, "anydice"])}')
