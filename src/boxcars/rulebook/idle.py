"""What a game file has that changes nothing, and so is likely a mistake."""

from collections.abc import Iterator

from boxcars.binding.context import has_only_words
from boxcars.errors import suggestion
from boxcars.model import facts
from boxcars.model.dice import symbols_in
from boxcars.model.kinds import kind_of
from boxcars.model.scores import TOTAL
from boxcars.model.tree import Deck, GameRoll, Name, Scored
from boxcars.notation.syntax import Named, Piece
from boxcars.rulebook.definitions import READERS
from boxcars.rulebook.game import CONTESTS, MODIFIERS, Game, Mechanic
from boxcars.rulebook.pieces import Pieces, parts_of
from boxcars.rulebook.sections import NAME, Section


def refuse_idle_rules(pieces: Pieces, base: Section) -> None:
    """Refuse a new rule of a house rule that nothing uses. With a misspelt name it would fail in silence."""
    game = pieces.game
    if "sheet" in game.file.entries and "sheet" not in base.entries:  # which may use any rule
        return
    inherited = [name for kind in READERS for name in base.section(kind).entries]
    used = {
        part.name for syntax in pieces.parse_all() for part in parts_of(syntax) if isinstance(part, Named)
    }
    for name in game.definitions:
        if name not in used and name not in (*inherited, MODIFIERS):
            raise game.file.error(game.key_of(name), f"nothing uses this rule. {suggestion(name, inherited)}")


def with_warnings(pieces: Pieces, own: Section, tried: list[GameRoll]) -> Game:
    """Return the game with its warnings. `own` is the file without what it inherits."""
    game, warnings, mechanics = pieces.game, list[str](), dict[str, Mechanic]()
    advice = "Use it in the rule that you replaced" if "extends" in own.entries else "Use it in a rule"
    for key, mechanic in game.mechanics.items():
        signature, used = mechanic.signature, pieces.reached_from(pieces.deciding(mechanic, mechanic.pass_at))
        idle = tuple(name for name in mechanic.takes if name not in used)
        contests = _contests(signature.name, tried) if mechanic.contests is None else mechanic.contests
        mechanics[key] = mechanic.but(signature=signature.but(idle=idle), contests=contests)
        warnings += [
            f"{signature.name} takes {name}, but its result never uses it. {advice}, or take it out of takes."
            for name in idle
        ]
    formulas = list(game.parsed.values())
    warnings += [warning for roll in tried for warning in _fixed_totals(roll)]
    warnings += [
        *_untaken_parameters(game, own),
        *_uncounted_symbols(game, formulas),
        *_unworked_steps(pieces),
    ]
    for piece in formulas:
        warnings += [f"{game.file.place(piece.where.key)[1]}: {message}" for message, _ in piece.hints]
    return game.but(mechanics=mechanics, warnings=tuple(dict.fromkeys(warnings)))


def _contests(name: str, tried: list[GameRoll]) -> tuple[str, ...]:
    """Return the contests that a roll's value allows. Only numbers add up to a task's goal."""
    if (roll := next((each for each in tried if each.wording.call.name == name), None)) is None:
        return ()
    if (kind := kind_of(roll).fields[0]).is_number:
        return CONTESTS
    return ("opposed", "team") if kind.form == "number" or roll.compared else ()


def _unworked_steps(pieces: Pieces) -> Iterator[str]:
    """Yield a warning for each rule that a trace is to show, but that is never worked out."""
    for mechanic in pieces.game.mechanics.values():
        used = pieces.reached_from(pieces.of_roll(mechanic))
        for name in (*(mechanic.style.steps or ()), *(mechanic.style.marks or ())):
            if name not in used:
                yield f"{mechanic.signature.name} never works out {name}, so cannot show it. Make it a tally."


def _fixed_totals(roll: GameRoll) -> Iterator[str]:
    """Yield a warning for each total that no throw can change."""
    name = roll.wording.call.name
    for node in facts.walk(roll.body, into_games=False):
        if not (isinstance(node, Scored) and node.score == TOTAL):
            continue
        if isinstance(pool := node.pool.like if isinstance(node.pool, Name) else node.pool, Deck):
            deck = pool.cards.name
            yield f"{name} adds up all of {deck}. For one card, write draw 1 from {deck}."
        elif has_only_words(pool):
            die = kind_of(pool).dice[0]
            yield (
                f"{name} adds up faces of {die.name}, which are words and all worth 0. "
                f"Count a symbol, as in (...).{min(die.symbols)}, or take one at a time for its words."
            )


def _untaken_parameters(game: Game, own: Section) -> Iterator[str]:
    taken = {each.name for mechanic in game.mechanics.values() for each in mechanic.signature.parameters}
    for name in own.section("parameters").entries:
        if name not in taken:
            yield f"No roll takes {name}. Add it to a roll's takes, or take it out."


def _uncounted_symbols(game: Game, formulas: list[Piece]) -> Iterator[str]:
    """Yield a warning for each symbol that no rule counts, as when `count = 2` is meant for `copies = 2`."""
    known = {word for piece in formulas for word in NAME.findall(piece.text.lower())} - {"count"} | {"suit"}
    for name, die in game.dice.items():
        shown = {word for face in die.showing for word, _ in symbols_in(str(face))}
        for symbol in sorted(die.symbols - shown - known):
            yield (
                f'{game.file.place(game.key_of(name))[1]}: "{symbol}" is read as a symbol, which no '
                "rule counts. For what a face is worth write value, and for how often it comes, copies."
            )
