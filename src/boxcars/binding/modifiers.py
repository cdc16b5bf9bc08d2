"""What modifiers do to a pool, with the checks that need the whole of it."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from boxcars.binding.context import Context, Names, known
from boxcars.binding.pools import listed_faces, symbol_amounts
from boxcars.errors import Disputed, Unplayable
from boxcars.model import facts
from boxcars.model.dice import Die
from boxcars.model.kinds import kind_of, pool_bounds
from boxcars.model.numbers import between, ends, whole
from boxcars.model.rolled import RolledNumber
from boxcars.model.scores import Count, Score
from boxcars.model.selectors import TOP_FACE, AnyOf, Condition, Ranked, Selector
from boxcars.model.steps import Change, Keep, Only, Pick, Step, ThrowAgain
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
from boxcars.notation.dialects import BOXCARS, Action, Keeping, Throwing
from boxcars.notation.scanner import SIGN, fold
from boxcars.notation.spelling import Unspellable, spell
from boxcars.notation.syntax import COUNTS, Dispute, GroupText, Modified, Modifier, Place, Syntax, Tests

_MOST_LISTED_IN_A_CONDITION = 1000


def _sort(pool: Node, symbol: str, amount: int) -> Condition:
    """Return a condition for the faces with so many of a symbol.

    It uses a word of their own, such as a suit's name, if they have one.
    """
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
        scores = [modifier for modifier in syntax.modifiers if modifier.is_score]
        for modifier in syntax.modifiers[: len(syntax.modifiers) - len(scores)]:
            if modifier.meaning in (Action.ADVANTAGE, Action.DISADVANTAGE):
                better = Keep(1, highest=modifier.meaning is Action.ADVANTAGE, drop=False)
                self.pool = Stepped(self.pool.but(count=Constant(2)), better)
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
        """Return the dice of a group's lone member, and note the bonus that each gets: `{3d20+5}>21`."""
        ctx, syntax = self.ctx, self.syntax
        assert isinstance(syntax.pool, GroupText)
        pools, bonus = _pools_and_bonus(ctx.number(syntax.pool.members[0].roll))
        if not pools or bonus is None:
            message = "This dialect covers a group of one member only if it is a sum of dice. Simplify it."
            raise ctx.error(message, syntax.at)
        self.bonus = bonus
        return pools[0] if len(pools) == 1 else Mixed(tuple(pools))

    def _amount(self, syntax: Syntax | None, what: str, least: int | None = None, less: int = 0) -> Any:
        """Return a whole number, or what stands for one that is rolled. It is 1 if it is not written."""
        node = Constant(1) if syntax is None else self.ctx.number(syntax)
        if (number := known(node)) is not None:
            try:
                return whole(number, what, least) - less
            except Unplayable as error:
                raise self.ctx.pointed(error, (syntax or self.syntax).at) from None
        assert syntax
        text = node.label if isinstance(node, Name) else self.ctx.written(syntax.at)
        self.numbers.append(Operation("+", (node, Constant(-less))) if less else node)
        spelling = f"({text} - {less})" if less else f"({text})"
        return RolledNumber(len(self.numbers) - 1, what, least and least - less, spelling)

    def _taken(self) -> tuple[Node, ...]:
        numbers, self.numbers = tuple(self.numbers), []
        return numbers

    def _condition(self, modifier: Modifier, less: int = 0) -> Condition:
        tests = modifier.picks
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
        if not (self.ctx.in_file or self.numbers or modifier.meaning is Action.ADDED or self.syntax.spreads):
            self._refuse_slip(found, modifier)
        return found

    def _step(self, modifier: Modifier) -> Step:
        match meaning := modifier.meaning:
            case Keeping(highest, drop):
                return Keep(self._amount(modifier.number, f"The dice to {meaning.verb}", 0), highest, drop)
            case Throwing(effect, once, penalty):
                selector = self._selector(modifier)
                if isinstance(selector, Ranked) and not once:  # then each new die is ranked among all
                    selector = AnyOf(*((selector.number, 0) if selector.highest else (0, selector.number)))
                limit = self._amount(modifier.limit, "A limit", 0) if modifier.limit else None
                return ThrowAgain(selector, effect, once, penalty, limit)
            case Action.ONLY | Action.EXCEPT:
                selector, drop = self._selector(modifier), meaning is Action.EXCEPT
                if isinstance(selector, Ranked):
                    return Keep(selector.number, selector.highest, drop)
                assert isinstance(selector, AnyOf | Condition)
                return Pick(selector, drop) if isinstance(selector, AnyOf) else Only(selector, drop)
        assert isinstance(meaning, type)
        assert issubclass(meaning, Change)
        return meaning(*[self._amount(modifier.number, "A face") for _ in meaning.fields])

    def _selector(self, modifier: Modifier) -> Selector:
        if not isinstance(picks := modifier.picks, Tests):
            return picks or TOP_FACE
        if not picks.ranks:
            return self._condition(modifier)
        if len(picks.ranks) == 1 and not picks.tests:
            [(is_highest, number)] = picks.ranks
            return Ranked(self._amount(number, "The dice to pick", 0), is_highest)
        numbers = [(end, self.ctx.whole(number, "The dice to pick", 0)) for end, number in picks.ranks]
        highest, lowest = (max([n for end, n in numbers if end == top], default=0) for top in (True, False))
        several = AnyOf(highest, lowest, self._condition(modifier) if picks.tests else None)
        return several.parts[0] if len(several.parts) == 1 else several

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
        first, last = scores[0], scores[-1]
        by = last.picks.symbols[0] if last.meaning is Action.BY and isinstance(last.picks, Tests) else None
        how: Score | Keep
        if first.meaning in COUNTS:
            how = self._count([each for each in scores if each.meaning is not Action.BY])
        elif isinstance(first.meaning, type) and not issubclass(first.meaning, Change):
            how = first.meaning(*([self._amount(first.number, "This number", 1)] if first.number else []))
        else:  # the nth die is the highest, once those above it are dropped
            how = Keep(self._amount(first.number, "A die's place", 1, less=1), highest=True, drop=True)
        numbers = self._taken()

        def scored(pool: Node) -> Node:
            if isinstance(how, Keep):
                return Scored(Stepped(Stepped(pool, how, numbers), Keep(1, highest=True, drop=False)))
            return Scored(pool, how, numbers)

        if by is None:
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
            if modifier.meaning is Action.ADDED and "compound" in effects:
                raise self.ctx.error(
                    "Compounding adds no dice, so use ! in place of !! with added.", self.syntax.at
                )
            if modifier.meaning is not Action.ADDED or "add" in effects:
                found[modifier.meaning].append(self._condition(modifier, self.bonus))
        successes, failures, added = (tuple(found[meaning]) for meaning in COUNTS)
        return Count(successes, failures, added[0] if added and added != successes else None)

    def _refuse_slip(self, wanted: Condition, modifier: Modifier) -> None:
        """Refuse a condition that no die can meet, as it was likely meant for the total."""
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
        steps = [modifier for modifier in syntax.modifiers if not modifier.is_score]
        if steps and isinstance(last := steps[-1].meaning, Keeping) and last.drop and not ctx.ranges:
            self._hint_at_no_dice(steps[-1].at)
        if isinstance(source, Group) and len(source.members) == 1 and syntax.modifiers:
            pools, bonus = _pools_and_bonus(source.members[0])
            is_plain = bonus == 0 or (bonus and len(steps) == len(syntax.modifiers))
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
    """Yield the pool, and every pool that its dice come from."""
    seen = set() if seen is None else seen
    if id(pool) not in seen and kind_of(pool).form == "pool":
        seen.add(id(pool))
        yield pool
        for part in [pool.like] if isinstance(pool, Name) else children(pool):
            yield from _behind(part, seen)


def _pools_and_bonus(member: Node) -> tuple[list[Node], int | None]:
    """Return the pools of a sum of dice, and the whole number added to them. `None` if it has other terms."""
    member = facts.unlabelled(member)
    terms = member.operands if isinstance(member, Operation) and member.op == "+" else (member,)
    rolls = [term for term in map(facts.unlabelled, terms) if known(term) is None]
    pools = [roll.pool for roll in rolls if isinstance(roll, Scored) and roll == Scored(roll.pool)]
    bonus = sum(known(term) or 0 for term in terms)
    return pools, bonus if len(pools) == len(rolls) and isinstance(bonus, int) else None
