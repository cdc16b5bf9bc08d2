"""What modifiers do to a pool, with the checks that need the whole of it."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, Literal

from boxcars.binding.context import Context, Names, known
from boxcars.binding.pools import listed_faces, symbol_amounts
from boxcars.errors import Disputed, Unplayable
from boxcars.model import facts
from boxcars.model.dice import Die
from boxcars.model.kinds import kind_of, pool_bounds
from boxcars.model.numbers import between, ends, whole
from boxcars.model.scores import Count, Score
from boxcars.model.steps import (
    TOP_FACE,
    AnyOf,
    Blank,
    Clamp,
    Condition,
    Keep,
    Matching,
    Only,
    Pick,
    Ranked,
    Selector,
    Step,
    ThrowAgain,
    Unmatched,
)
from boxcars.model.tree import (
    Constant,
    Deck,
    Dice,
    Draw,
    Group,
    Mixed,
    Name,
    Node,
    Operation,
    Scored,
    Stepped,
    children,
)
from boxcars.notation.dialects import BOXCARS
from boxcars.notation.modifiers import COUNTS, THROWS, is_score
from boxcars.notation.scanner import SIGN, fold
from boxcars.notation.spelling import Unspellable, spell
from boxcars.notation.syntax import (
    Dispute,
    GroupText,
    Modified,
    Modifier,
    Place,
    Syntax,
    Tests,
)

_EFFECTS: dict[str, tuple[Literal["add", "replace", "compound"], bool, int]] = {
    "explode": ("add", False, 0),
    "explode once": ("add", True, 0),
    "penetrate": ("add", False, 1),
    "compound": ("compound", False, 0),
    "compound and penetrate": ("compound", False, 1),
    "reroll": ("replace", False, 0),
    "reroll once": ("replace", True, 0),
}
_MOST_LISTED_IN_A_CONDITION = 1000


def _sort(pool: Node, symbol: str, amount: int) -> Condition:
    """Picks the faces with so many of a symbol: by a word of their own, such as a suit's name, if they have
    one."""
    faces = [dict(face.symbols) for die in kind_of(pool).dice for face in die.showing.values()]
    own = [face for face in faces if face.get(symbol) == amount]
    for word in own[0]:
        if word != symbol and own == [face for face in faces if face.get(word, 0) >= 1]:
            return Condition(((">=", 1),), (word,))
    return Condition((("=", amount),), (symbol,))


class Modifying:
    def __init__(self, ctx: Context, syntax: Modified) -> None:
        self.ctx, self.syntax, self.bonus = ctx, syntax, 0
        self.numbers: list[Node] = []
        if syntax.spreads:
            self.pool = self._dice_of_lone_member()
        elif ctx.dialect.round_groups:
            node = ctx.bind(syntax.pool)
            self.pool = node if kind_of(node).form == "pool" else Group((ctx.number(syntax.pool),))
        else:
            self.pool = ctx.pool(syntax.pool, "a modifier such as kh or count works")

    def result(self) -> Node:
        ctx, syntax = self.ctx, self.syntax
        scores = list(filter(is_score, syntax.modifiers))
        for modifier in syntax.modifiers[: len(syntax.modifiers) - len(scores)]:
            if modifier.meaning in ("advantage", "disadvantage"):
                self.pool = Stepped(
                    self.pool.but(count=Constant(2)), Keep(1, modifier.meaning == "advantage", False)
                )
            else:
                self._apply(self._step(modifier), modifier)
        if syntax.dispute:
            self._refuse_dispute(syntax.dispute)
        if not ctx.in_file:
            self._hint()
        if scores:
            return self._scored(scores)
        return Operation("+", (Scored(self.pool), Constant(self.bonus))) if self.bonus else self.pool

    def _dice_of_lone_member(self) -> Node:
        """A lone member's own dice are kept and counted, each with the member's bonus: `{3d20+5}>21`."""
        ctx, syntax = self.ctx, self.syntax
        assert isinstance(syntax.pool, GroupText)
        pools, bonus = _pools_and_bonus(ctx.number(syntax.pool.members[0].roll))
        if not pools or bonus is None:
            message = "This dialect covers a group of one member only if it is a sum of dice. Simplify it."
            raise ctx.error(message, syntax.at)
        self.bonus = bonus
        return pools[0] if len(pools) == 1 else Mixed(tuple(pools))

    def _amount(self, syntax: Syntax | None, what: str, least: int | None = None, less: int = 0) -> Any:
        """A whole number, or a blank for one that is rolled. It is 1 if it is not written."""
        node = Constant(1) if syntax is None else self.ctx.number(syntax)
        if (number := known(node)) is not None:
            try:
                return whole(number, what, least) - less
            except Unplayable as error:
                raise self.ctx.pointed(error, (syntax or self.syntax).at) from None
        assert syntax
        text = node.label if isinstance(node, Name) else self.ctx.written(syntax.at)
        self.numbers.append(Operation("+", (node, Constant(-less))) if less else node)
        return Blank(
            len(self.numbers) - 1, what, least and least - less, f"({text}{f' - {less}' * bool(less)})"
        )

    def _taken(self) -> tuple[Node, ...]:
        numbers, self.numbers = tuple(self.numbers), []
        return numbers

    def _condition(self, tests: Tests | str | None, modifier: Modifier, less: int = 0) -> Condition:
        assert isinstance(tests, Tests)
        if tests.symbols:
            for symbol in tests.symbols:
                symbol_amounts(self.ctx, self.pool, symbol, self.syntax)
            return Condition((("<" if tests.lacks else ">=", 1),), tests.symbols)
        if tests.faces:
            runs = [run for run, _ in listed_faces(self.ctx, tests.faces, _MOST_LISTED_IN_A_CONDITION)[1]]
            if any(isinstance(run, str) for run in runs):
                raise self.ctx.error("List numbers here. For a symbol, write its name alone.", tests.faces.at)
            found = Condition(tuple(("=", int(face)) for run in runs for face in run))
        else:
            found = Condition(tuple((sign, self._amount(n, "A face", None, less)) for sign, n in tests.tests))
        if not (self.ctx.in_file or self.numbers or modifier.meaning == "added" or self.syntax.spreads):
            self._refuse_slip(found, modifier)
        return found

    def _step(self, modifier: Modifier) -> Step:
        meaning, picks = str(modifier.meaning), modifier.picks
        several = self._any_of(picks, modifier) if isinstance(picks, Tests) and picks.ranks else None
        sole = several.parts[0] if several and len(several.parts) == 1 else None
        if several and meaning in ("only", "except"):
            drop = meaning == "except"
            return Keep(sole.number, sole.highest, drop) if isinstance(sole, Ranked) else Pick(several, drop)
        if meaning in THROWS:
            effect, once, penalty = _EFFECTS[meaning]
            selector = sole if sole and once else several or self._selector(modifier)
            limit = self._amount(modifier.limit, "A limit", 0) if modifier.limit else None
            return ThrowAgain(selector, effect, once, penalty, limit)
        if meaning in ("floor", "ceiling"):
            return Clamp(self._amount(modifier.number, "A face"), meaning == "floor")
        if meaning in ("only", "except"):
            return Only(self._condition(modifier.picks, modifier), meaning == "except")
        verb, end = meaning.split()
        return Keep(self._amount(modifier.number, f"The dice to {verb}", 0), end == "highest", verb == "drop")

    def _any_of(self, picks: Tests, modifier: Modifier) -> AnyOf:
        numbers = [(end, self.ctx.whole(number, "The dice to pick", 0)) for end, number in picks.ranks]
        highest, lowest = (max([n for end, n in numbers if end == top], default=0) for top in (True, False))
        return AnyOf(highest, lowest, self._condition(picks, modifier) if picks.tests else None)

    def _selector(self, modifier: Modifier) -> Selector:
        picks = modifier.picks
        if picks is None:
            return TOP_FACE
        if isinstance(picks, Tests):
            return self._condition(picks, modifier)
        if picks in ("lowest", "highest"):
            return Ranked(self._amount(modifier.number, "The dice to throw again", 0), picks == "highest")
        return Unmatched() if picks == "unmatched" else Matching(picks.endswith("held"))

    def _apply(self, step: Step, modifier: Modifier) -> None:
        if isinstance(step, ThrowAgain):
            source, earlier = facts.steps_of(self.pool)
            self._refuse_unthrowable(source, modifier)
            die = source.die if isinstance(source, Dice) and isinstance(source.die, Die) else None
            if isinstance(source, Draw) and step.selector is TOP_FACE:
                if len(decks := kind_of(source).dice) != 1:
                    raise self.ctx.error("Say which cards draw another, as in !10.", modifier.at)
                step = step.but(selector=TOP_FACE.for_die(decks[0]))
            if die and step.selector is TOP_FACE:
                step = step.but(selector=TOP_FACE.for_die(die))
            if die and not self.numbers and isinstance(source, Dice):
                try:
                    step.refuse_endless(die, int(known(source.count) or 0))
                except Unplayable as error:
                    self.ctx.refuse(self.ctx.pointed(error, (self.syntax.at[0], modifier.at[1])))
            if modifier.throughout:
                if earlier or not die or self.numbers or step.effect != "replace" or not step.is_die_by_die:
                    message = (
                        "throughout follows a re-roll that comes straight after the dice: 2d6rr1 throughout !"
                    )
                    raise self.ctx.error(message, modifier.at)
                self.pool = source.but(die=die.but(rerolls=(*die.rerolls, step)))
                return
        self.pool = Stepped(self.pool, step, self._taken())

    def _refuse_unthrowable(self, source: Node, modifier: Modifier) -> None:
        behind = [] if isinstance(source, Draw) else list(_behind(source))
        if any(isinstance(part, Group) for part in behind):
            message = (
                "A group's members cannot be thrown again. Put this on the dice themselves, or use pool(...)."
            )
            raise self.ctx.error(message, self.syntax.at)
        if any(isinstance(part, Draw | Deck) for part in behind):
            raise self.ctx.error(
                "To draw again from the same deck, put this straight after the draw.", modifier.at
            )

    def _scored(self, scores: list[Modifier]) -> Node:
        first, by = scores[0], scores[-1].picks if scores[-1].meaning == "by" else None
        score: Score | None = None
        if first.meaning in COUNTS:
            score = self._count([each for each in scores if each.meaning != "by"])
        elif not isinstance(first.meaning, str):
            score = first.meaning(*[self._amount(first.number, "This number", 1)] * bool(first.number))
        skipped = score or Keep(self._amount(first.number, "A die's place", 1, less=1), True, True)
        numbers = self._taken()

        def scored(pool: Node) -> Node:
            if isinstance(skipped, Score):
                return Scored(pool, skipped, numbers)
            return Scored(Stepped(Stepped(pool, skipped, numbers), Keep(1, True, False)))

        if not isinstance(by, str):
            return scored(self.pool)
        names = Names()
        pool, numbers = names.define("", self.pool), tuple(names.define("", number) for number in numbers)
        kinds = [Only(_sort(pool, by, n), False) for n in symbol_amounts(self.ctx, pool, by, self.syntax)]
        each = tuple(scored(Stepped(pool, kind)) for kind in kinds)
        return names.around(Operation("max", each) if each[1:] else each[0])

    def _count(self, modifiers: list[Modifier]) -> Count:
        effects = {
            part.step.effect
            for part in _behind(self.pool)
            if isinstance(part, Stepped) and isinstance(part.step, ThrowAgain)
        }
        found: dict[object, list[Condition]] = {meaning: [] for meaning in COUNTS}
        for modifier in modifiers:
            if modifier.meaning == "added" and "compound" in effects:
                raise self.ctx.error(
                    "Compounding adds no dice, so use ! in place of !! with added.", self.syntax.at
                )
            if modifier.meaning != "added" or "add" in effects:
                found[modifier.meaning].append(self._condition(modifier.picks, modifier, self.bonus))
        added = found["added"][0] if found["added"] not in ([], found["count"]) else None
        return Count(tuple(found["count"]), tuple(found["fail"]), added)

    def _refuse_slip(self, wanted: Condition, modifier: Modifier) -> None:
        """A condition that no die can meet was meant for the total."""
        ctx, (start, end), source = self.ctx, modifier.at, facts.steps_of(self.pool)[0]
        if not (isinstance(source, Dice) and isinstance(die := source.die, Die)) or any(wanted.on_faces(die)):
            return
        worth, counted = pool_bounds(self.pool)[1], modifier.meaning in COUNTS
        if worth != between(die.lowest, die.highest) and any(wanted.on_worths(*ends(worth))):
            return
        if ctx.dialect is not BOXCARS:  # other tools let it be
            ctx.hint(f"No face of a {die.name} meets {ctx.written(modifier.at)}.", modifier.at, None)
            return
        sign = SIGN.search(fold(ctx.text), start, end)
        if sign is None or not (counted or ctx.text[start] == "!"):
            raise ctx.error(
                f"No face of a {die.name} meets this condition. Use a face that it has.", modifier.at
            )
        pool = ctx.text[self.syntax.at[0] : start if counted else sign.start()].strip()
        test = ctx.text[sign.start() : end]
        fixes = {"compare the total": f"({pool}){test}"}
        if pool.endswith("!!") and not counted:
            fixes["count the dice"] = f"{pool} count{test}"
        advice = " ".join(f"To {aim}, write {fix}." for aim, fix in fixes.items())
        message = f"No face of a {die.name} meets this condition. {advice}"
        raise ctx.error(message, (self.syntax.at[0], end), [*fixes.values()])

    def _hint(self) -> None:
        ctx, syntax, source = self.ctx, self.syntax, facts.steps_of(self.pool)[0]
        if ctx.dialect.conditions != "signs":  # the other spellings would not be the dialect's
            return
        steps = [modifier for modifier in syntax.modifiers if not is_score(modifier)]
        if steps and steps[-1].meaning in ("drop lowest", "drop highest") and not ctx.ranges:
            self._hint_at_no_dice(steps[-1].at)
        if isinstance(source, Group) and len(source.members) == 1 and syntax.modifiers:
            pools, bonus = _pools_and_bonus(source.members[0])
            is_plain = bonus == 0 or (bonus and not any(map(is_score, syntax.modifiers)))
            if pools and is_plain and ends(pool_bounds(Mixed(tuple(pools)))[0])[1] > 1:
                with suppress(Unspellable):
                    dice = spell(Mixed(tuple(pools)) if pools[1:] else pools[0])
                    other = dice + ctx.written((syntax.pool.at[1], syntax.at[1]))
                    other = f"({other}{bonus:+})" if bonus else other
                    message = f"A group works on each member's total. For the dice, write {other}."
                    ctx.hint(message, syntax.at, other)

    def _hint_at_no_dice(self, drop: Place) -> None:
        ctx, start = self.ctx, self.syntax.at[0]
        assert isinstance(self.pool, Stepped)
        if pool_bounds(self.pool)[0] != 0 or pool_bounds(self.pool.pool)[0] == 0:
            return
        typed, before = ctx.written(drop), ctx.written((start, drop[0])).strip()
        is_die = isinstance(self.pool.pool, Dice) and typed[1:].isdigit()
        aim, other = ("To add a die", f"{before} + {typed}") if is_die else ("Without it", before)
        message = (
            f"Modifiers apply in order, and {typed} leaves no dice, so this is always 0. {aim}: {other}."
        )
        ctx.hint(message, (start, drop[1]), other)

    def _refuse_dispute(self, dispute: Dispute) -> None:
        source, (size, worth) = facts.steps_of(self.pool)[0], pool_bounds(self.pool)
        shown = ends(worth)[0] <= dispute.number <= ends(worth)[1]
        if isinstance(source, Dice) and isinstance(source.die, Die) and worth == pool_bounds(source)[1]:
            shown = any(Condition((("=", dispute.number),)).on_faces(source.die))
        if shown and ends(size)[1] > 1:
            message = (
                f"Tools disagree on this. Write {dispute.counted} to count the dice, "
                f"or {dispute.summed} to compare their total."
            )
            raise self.ctx.error(
                message, (self.syntax.at[0], dispute.end), [dispute.counted, dispute.summed], Disputed
            )


def _behind(pool: Node, seen: set[int] | None = None) -> Iterator[Node]:
    """The pool, and every pool that its dice come from."""
    seen = set() if seen is None else seen
    if id(pool) not in seen and kind_of(pool).form == "pool":
        seen.add(id(pool))
        yield pool
        for part in [pool.like] if isinstance(pool, Name) else children(pool):
            yield from _behind(part, seen)


def _pools_and_bonus(member: Node) -> tuple[list[Node], int | None]:
    """The pools of a sum of dice, and the whole number added to them. `None` if it has other terms."""
    member = facts.unlabelled(member)
    terms = member.operands if isinstance(member, Operation) and member.op == "+" else (member,)
    rolls = [term for term in map(facts.unlabelled, terms) if known(term) is None]
    pools = [roll.pool for roll in rolls if isinstance(roll, Scored) and roll == Scored(roll.pool)]
    bonus = sum(known(term) or 0 for term in terms)
    return pools, bonus if len(pools) == len(rolls) and isinstance(bonus, int) else None
