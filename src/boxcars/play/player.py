"""The player throws a tree's dice with faces from a source. Every other reading is tested against it."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import groupby
from operator import attrgetter
from typing import Any, TypeAlias, assert_never

from boxcars import limits
from boxcars.errors import IMPOSSIBLE, NEVER_STOPS, LimitError, NeverEnds
from boxcars.model import decks, facts
from boxcars.model import tree as nodes
from boxcars.model.choices import Chooser
from boxcars.model.dice import UNMARKED, Die, Face, dice_count
from boxcars.model.frozen import remembered
from boxcars.model.kinds import kind_of
from boxcars.model.numbers import Number, calculate, spell_number, whole
from boxcars.model.rolled import filled
from boxcars.model.steps import ThrowAgain
from boxcars.model.tree import Name, Node
from boxcars.play import pools
from boxcars.play.decks import Cards, HeldDecks, Out, Shoe
from boxcars.play.sources import Ask, Source
from boxcars.play.trace import Copy, Decided, Hand, Named, Pass, Thrown, Tray, Worked, plain_value

# A turn takes time even if it throws nothing. It is weighed in nodes, with more for itself.
_EFFORT_PER_TURN = 6
EFFORT_PER_DIE = 10
_DIE: Callable[[Thrown], Die] = attrgetter("marks.die")


class Player:
    """Plays one roll, from the first die to the last, and records each value with those that it came from."""

    label: str | None = None
    naming: str | None = None
    turn: str | None = None
    """The label, the name and the turn of a loop under which dice are now thrown."""
    is_aside = False
    effort = 0
    quiet: Sequence[Name] = ()
    """A game's only dice, whose name would say nothing."""

    def __init__(
        self,
        roll: Node,
        text: str,
        source: Source,
        chooser: Chooser,
        most_dice: int = limits.DICE,
        held: HeldDecks | None = None,
    ) -> None:
        self.source, self.chooser, self.most_dice, self.held = source, chooser, most_dice, held
        self.out: Out = held.out() if held else {}
        self.dice: list[Thrown] = []
        self.hand = hand = Hand("", text, roll)
        self.entries = hand.entries
        self.known: dict[Name, Worked] = {}
        if (contest := facts.contest_of(roll)) is None:
            self.hands = [hand]
            self.worked = hand.worked = self.play(roll)
        else:
            self.hands = []
            if isinstance(contest, nodes.Versus):
                self.worked = self._versus(contest, self.hands)
            else:
                self.worked = self._until(contest, self.hands)
        if held:
            held.keep_out(self.out)
        del self.source, self.chooser, self.held  # they are no part of the result, and may not pickle

    def play(self, node: Node) -> Worked:
        return (_METHODS.get(type(node)) or _method_for(node))(self, node)

    def _aside(self, node: Node) -> Any:
        """Return the value of a node that only says how to throw or read other dice."""
        if type(node) is nodes.Constant:
            return node.value
        outer, self.is_aside, self.naming = (self.is_aside, self.naming), True, None
        worked = self.play(node)
        if facts.throws(node):
            self._note("", worked)
        self.is_aside, self.naming = outer
        return worked.value

    def _note(self, name: str, worked: Worked) -> None:
        self.entries.append(Named(name, worked))

    def _constant(self, node: nodes.Constant) -> Worked:
        return Worked(node, node.value)

    def _operation(self, node: nodes.Operation) -> Worked:
        parts = []
        if node.op not in ("and", "or"):
            values = []
            for side in node.operands:  # most sums have a constant, which need not cost two calls
                part = Worked(side, side.value) if type(side) is nodes.Constant else self.play(side)
                parts.append(part)
                values.append(part.value)
            return Worked(node, calculate(node.op, values), parts)
        for operand in node.operands:
            parts.append(self.play(operand))
            if bool(parts[-1].value) == (node.op == "or"):
                break
        return Worked(node, int(bool(parts[-1].value)), parts)

    def _text(self, node: nodes.Text) -> Worked:
        parts = list(map(self.play, node.values))
        return Worked(node, node.said([part.value for part in parts]), parts)

    def _labelled(self, node: nodes.Labelled) -> Worked:
        outer, self.label = self.label, node.label
        worked, self.label = self.play(node.roll), outer
        return Worked(node, worked.value, (worked,))

    def _refusal(self, node: nodes.Refusal) -> Worked:
        raise node.error()

    def _if(self, node: nodes.If) -> Worked:
        """Record each condition that is tried, and then the branch that is taken."""
        parts, taken = [], node.otherwise
        for when, then in node.cases:
            parts.append(self.play(when))
            if parts[-1].value:
                taken = then
                break
        parts.append(self.play(taken))
        return Worked(node, parts[-1].value, parts)

    def _chosen(self, node: nodes.Chosen) -> Worked:
        naming, self.naming = self.naming, None
        seen, self.naming = list(map(self.play, node.seen)), naming
        decision = self.chooser.decide(node.choice, tuple(plain_value(each.value) for each in seen))
        return Decided(node, decision, seen)

    def _name(self, name: Name) -> Worked:
        """Throw a name's dice the first time that it is needed, and give the same ever after."""
        if (worked := self.known.get(name)) is None:
            label = "" if name in self.quiet else name.label
            outer, self.naming = self.naming, label or self.naming
            worked = self.known[name] = self.play(name.like)
            self.naming = outer
            if isinstance(tray := worked.value, Tray):
                tray.name, tray.is_shared = tray.name or label or None, True
            else:
                self._note(label, worked)
        return Worked(name, worked.value, (worked,))

    def _enter(self, node: nodes.Let | nodes.Given) -> None:
        for name, _ in node.naming:
            self.known.pop(name, None)
            self.out.pop(name, None)
        for name in node.first:
            self._name(name)

    def _let(self, node: nodes.Let) -> Worked:
        if node.shuffles:
            return self._from_full_decks(node)
        self._enter(node)
        return self.play(node.body)

    def _deal_first(self, node: Node) -> None:
        for name in decks.dealt_first(node):
            self._name(name)

    def _from_full_decks(self, node: nodes.Let) -> Worked:
        """Play `anew`. Only the decks that a table holds stay as they are."""
        self._deal_first(node)
        outer, self.out = self.out, self._out_at_table()
        worked = self.play(node.body)
        self.out = outer | self._out_at_table()
        return worked

    def _out_at_table(self) -> Out:
        return {deck: cards for deck, cards in self.out.items() if self.held and deck in self.held.names}

    def _given(self, node: nodes.Given) -> Worked:
        self._deal_first(node)
        outer, out, tries = self.entries, self.out, 0
        while True:
            self.out = dict(out)  # the cards of a throw that is turned down go back
            thrown, self.entries = len(self.dice), []
            self._enter(node)
            self._note("given", condition := self.play(node.condition))
            entries, self.entries = self.entries, outer
            if condition.value:
                outer += entries
                return self.play(node.body)
            if len(self.dice) == thrown:
                raise NeverEnds(IMPOSSIBLE)
            outer.append(Pass(f"throw {(tries := tries + 1)}, turned down", entries))
            cause = f"The condition after given did not hold in {tries:,} throws"
            self._spend(facts.effort(node), f"{cause}: it is impossible, or too rare to roll.")

    def _record(self, node: nodes.Record) -> Worked:
        outer, parts = self.is_aside, []
        reported = len(node.values) - node.extras
        for value in node.values[:reported]:
            parts.append(self.play(value))
            self.is_aside = outer or not node.labels[0]  # a game's tallies come after its value
        if node.extras:
            steps, dice = len(self.entries), len(self.dice)
            parts += map(self.play, node.values[reported:])
            if len(self.dice) == dice:  # their working is no part of the result, but every die must show
                del self.entries[steps:]
        self.is_aside = outer
        return Worked(node, tuple([part.value for part in parts]), parts)

    def _field(self, node: nodes.Field) -> Worked:
        record = self.play(node.record)
        return Worked(node, record.value[node.place], (record,))

    def _game_roll(self, node: nodes.GameRoll) -> Worked:
        outer, self.quiet = self.quiet, facts.only_pool(node)
        worked, self.quiet = self.play(node.body), outer
        whole = Worked(node, worked.value, (worked,))
        self._note("", whole)
        return whole

    def _loop(self, node: nodes.Loop) -> Worked:
        self._deal_first(node)
        outer, outer_turn, turns = self.entries, self.turn, 0
        state = [self.play(start) for _, start in node.state]
        while True:
            for (name, _), worked in zip(node.state, state, strict=True):
                self.known[name] = Worked(name, worked.value)
                if isinstance(worked.value, Tray):
                    worked.value.is_shared = True
            thrown = len(self.dice)
            if self.play(node.stop).value:
                self.turn = outer_turn
                return self.play(node.result)
            turns += 1
            self.entries, self.turn, naming, self.naming = [], f"turn {turns}", self.naming, None
            following = self.play(node.turn)
            outer.append(Pass(self.turn, self.entries, [part.value for part in state], following))
            self.entries, self.naming = outer, naming
            if len(self.dice) == thrown and list(following.value) == [part.value for part in state]:
                raise NeverEnds(NEVER_STOPS)
            state = [
                Worked(name, value) for (name, _), value in zip(node.state, following.value, strict=True)
            ]
            self._spend(facts.effort(node), f"This loop did not stop in {turns:,} turns: it may never end.")

    def _spend(self, effort: int, cause: str) -> None:
        self.effort += _EFFORT_PER_TURN + effort
        if self.effort > EFFORT_PER_DIE * self.most_dice:
            raise LimitError(f"{cause} That is past the limit on work.")

    # Pools

    def _wave(self, die: Die, count: int, causes: Sequence[Thrown], number: int) -> list[Thrown]:
        """Throw so many dice at once, and put them through the die's own re-rolls."""
        if len(self.dice) + count > self.most_dice:
            raise limits.too_many_dice(self.most_dice)
        if not count:
            return []
        marks, wave = die.marks, []
        for face in self.source(Ask(die, count, causes, self)):
            wave.append(Thrown(face, marks._replace(symbols=face.symbols) if face.symbols else marks, number))
        self.dice += wave
        for step in die.rerolls:
            wave = self._rerolled(step, wave, die.but(rerolls=()))
        return wave

    def _rerolled(self, step: ThrowAgain, wave: list[Thrown], plain: Die) -> list[Thrown]:
        def again(causes: list[Thrown]) -> list[Thrown]:
            new = self._wave(plain, len(causes), causes, self.dice[-1].wave + 1)
            for die in new:
                die.marks = die.marks._replace(die=wave[0].marks.die)
            return new

        return [die for die in pools.throw_again(step, wave, again) if die.fate == "kept"]

    def _next_wave(self, tray: Tray, causes: list[Thrown]) -> list[Thrown]:
        """Throw a die of the same kind, or draw a card, for each cause."""
        start, number = len(self.dice), tray.dice[-1].wave + 1
        if tray.shoe is not None:
            wave = self._drawn(tray, causes[0].marks.die, len(causes), causes, number)
        else:
            wave = []
            for die, alike in groupby(causes, _DIE):
                run = list(alike)
                wave += self._wave(die, len(run), run, number)
        tray.dice = tray.dice + self.dice[start:]
        return wave

    def _drawn(
        self, tray: Tray, deck: Die, count: int, causes: Sequence[Thrown], number: int
    ) -> list[Thrown]:
        assert tray.shoe is not None
        left = tray.shoe.draw_from(count, self.out, self.held)
        wave = self._wave(Die.of(deck.name, left, is_deck=True), count, causes, number)
        for card in wave:
            card.marks = card.marks._replace(die=deck)
        tray.shoe.take([card.face for card in wave], self.out)
        return wave

    def _tray(self, source: Node, dice: list[Thrown], parents: tuple[Tray, ...] = ()) -> Tray:
        self.entries.append(tray := Tray(source, dice))
        if self.label or self.is_aside or parents:
            tray.label, tray.is_aside, tray.parents = self.label, self.is_aside, parents
        return tray

    def _look(self, source: Node, *parents: Tray) -> Tray:
        """Return a tray with copies of the others' dice, which are left as they are."""
        return self._tray(source, [Copy(die) for parent in parents for die in parent.kept], parents)

    def _own(self, pool: Node) -> Tray:
        """Return a tray of the pool's dice that may be marked: for a named pool, a look at it."""
        tray: Tray = self.play(pool).value
        return self._look(pool, tray) if tray.is_shared else tray

    def _dice(self, node: nodes.Dice) -> Worked:
        count = node.count.value if type(node.count) is nodes.Constant else self._aside(node.count)
        if type(count) is not int or not 0 <= count <= limits.DICE:
            count = dice_count(count)
        die = node.die if isinstance(node.die, Die) else Die.with_sides(self._aside(node.die))
        start, kept = len(self.dice), self._wave(die, count, (), 0)
        tray = self._tray(node if die is node.die else node.but(die=die), kept)
        if die.rerolls:
            tray.dice = self.dice[start:]
        return Worked(node, tray)

    def _deck(self, node: nodes.Deck) -> Worked:
        marks = node.cards.marks
        faces = node.cards.every_side()
        cards = [Thrown(face, marks._replace(symbols=face.symbols), 0) for face in faces]
        self._spend(len(cards) // 4, "This deck is gone through too often.")
        tray = Tray(node, cards)
        tray.is_shared = True
        return Worked(node, tray)

    def _draw(self, node: nodes.Draw) -> Worked:
        count, tray = dice_count(self._aside(node.count)), Tray(node, [])
        cards, wholes = self._cards(node.deck), dict[decks.NamedDeck, Cards]()
        for named in decks.origin_of(node.deck).decks:
            wholes[named] = cards if named is node.deck else self._cards(named)
            for part in decks.origin_of(named.like).decks if isinstance(named, Name) else ():
                wholes[named] = wholes[named] - wholes[part]
        deck, tray.shoe = next(iter(kind_of(node).dice), Die("cards", ())), Shoe(cards, wholes)
        tray.dice = tray.kept = self._drawn(tray, deck, count, (), 0)
        tray.count, tray.label, tray.is_aside = count, self.label, self.is_aside
        self.entries.append(tray)
        return Worked(node, tray)

    def _cards(self, pool: Node) -> Cards:
        if isinstance(pool, nodes.Deck):
            return Counter(dict(pool.cards.listed()))
        cards = [card.face._replace(worth=card.worth) for card in self.play(pool).value.kept]
        # A group's member shows its value as text, and is still the same card as a deck's of that number.
        numbered = {
            card._replace(shows=str(card.shows)): card for card in cards if isinstance(card.shows, int)
        }
        return Counter(numbered.get(card, card) for card in cards)

    def _group(self, node: nodes.Group) -> Worked:
        parts = list(map(self.play, node.members))
        for part in parts:
            self._note("", part)
        dice = [Thrown(Face(part.value, (), spell_number(part.value)), UNMARKED, 0) for part in parts]
        return Worked(node, self._tray(node, dice))

    def _mixed(self, node: nodes.Mixed) -> Worked:
        return Worked(node, self._look(node, *[self.play(pool).value for pool in node.pools]))

    def _two_pools(self, node: nodes.Without | nodes.Beats) -> Worked:
        first, other = self.play(node.pool).value, self.play(node.other).value
        tray = self._look(node, first)
        tray.parents += (other,)
        if isinstance(node, nodes.Without):
            pools.cancel(tray, other.kept)
            return Worked(node, tray)
        return Worked(node, pools.pair_off(tray, other.kept), (Worked(node.pool, tray),))

    def _stepped(self, node: nodes.Stepped) -> Worked:
        tray = self._own(node.pool)
        step = filled(node.step, list(map(self._aside, node.numbers))) if node.numbers else node.step
        pools.apply_step(step, tray, self._next_wave)
        return Worked(node, tray)

    def _scored(self, node: nodes.Scored) -> Worked:
        tray = self._own(node.pool)
        score = filled(node.score, list(map(self._aside, node.numbers))) if node.numbers else node.score
        return Worked(node, pools.score(score, tray), (Worked(node.pool, tray),))

    # Contests. Only the outermost has hands of its own in the trace.

    def _turn(self, member: Node, name: str, number: int | None, hands: list[Hand] | None) -> Hand:
        """Play one member's roll, in a hand of its own if the contest is the whole roll."""
        assert isinstance(member, nodes.Member)
        self._spend(
            facts.effort(member), "This roll takes too many rounds. Use a smaller team or a lower goal."
        )
        hand = Hand(name, member.text, member.roll, number)
        if hands is not None:
            hands.append(hand)
            self.hand, self.entries = hand, hand.entries
        hand.worked = self.play(member.roll)
        if hands is None:
            self._note("", hand.worked)
        return hand

    def _versus(self, node: nodes.Versus, hands: list[Hand] | None = None) -> Worked:
        *names, last = names_of(node)
        team = [self._turn(member, name, None, hands) for member, name in zip(node.team, names, strict=True)]
        opponent = self._turn(node.opponent, last, None, hands)
        theirs, *ours = (standing(node, hand.worked) for hand in (opponent, *team))
        for hand, own in zip(team, ours, strict=True):
            hand.outcome = nodes.CONTEST.index("win" if own > theirs else "tie" if own == theirs else "lose")
        value = team[0].outcome if node.duel else sum(hand.outcome == 2 for hand in team)
        return Worked(node, value, [hand.worked for hand in (*team, opponent)])

    def _until(self, node: nodes.Until, hands: list[Hand] | None = None) -> Worked:
        """Record the goal, and the progress after each round."""
        self._deal_first(node)
        goal = whole(self._aside(node.goal), "The goal", 0)
        within = node.within and whole(self._aside(node.within), "The number of rounds", 0)
        total: Number = 0
        parts = [Worked(node.goal, goal)]
        while total < goal and len(parts) - 1 != within:
            if len(parts) > limits.ROUNDS:
                raise limits.too_many_rounds()
            for member, name in zip(node.team, names_of(node), strict=True):
                total = calculate("+", [total, self._turn(member, name, len(parts), hands).worked.value])
            parts.append(Worked(node.goal, total))
        return Worked(node, len(parts) - 1 if within is None else int(total >= goal), parts)


@remembered
def names_of(contest: nodes.Versus | nodes.Until) -> list[str]:
    """Return each roller's label or else place, with the opponent last. Namesakes are numbered."""
    rollers, places = list(contest.team), [f"member {n}" for n in range(1, len(contest.team) + 1)]
    if isinstance(contest, nodes.Versus):
        rollers.append(contest.opponent)
        places = ["first", "second"] if contest.duel else [*places, "opponent"]
    elif len(rollers) == 1:
        places = [""]
    names = [facts.name_of(roller) or place for roller, place in zip(rollers, places, strict=True)]
    shared, seen = Counter(names), Counter[str]()
    for place, name in enumerate(names):
        if shared[name] > 1:
            seen[name] += 1
            names[place] = f"{name} {seen[name]}"
    return names


def standing(contest: nodes.Versus, worked: Worked) -> list[Number]:
    """Return what a side is ranked by: its value, or else each field that the contest compares."""
    sign = 1 if contest.best == "highest" else -1
    if not contest.compared:
        return [sign * worked.value]
    labels = kind_of(worked.node).labels
    first, *others = (worked.value[labels.index(name)] for name in contest.compared)
    return [sign * first, *others]


_Method: TypeAlias = Callable[[Player, Any], Worked]
_METHODS: dict[type[Node], _Method] = {}
"""Each kind of node is matched only once: a `match` for every node would slow a roll by a sixth."""


def _method_for(node: Node) -> _Method:
    method: _Method
    match node:
        case nodes.Constant():
            method = Player._constant
        case nodes.Operation():
            method = Player._operation
        case nodes.Text():
            method = Player._text
        case nodes.Labelled():
            method = Player._labelled
        case nodes.Refusal():
            method = Player._refusal
        case nodes.If():
            method = Player._if
        case nodes.Chosen():
            method = Player._chosen
        case nodes.Name():
            method = Player._name
        case nodes.Let():
            method = Player._let
        case nodes.Given():
            method = Player._given
        case nodes.Record():
            method = Player._record
        case nodes.Field():
            method = Player._field
        case nodes.GameRoll():
            method = Player._game_roll
        case nodes.Loop():
            method = Player._loop
        case nodes.Dice():
            method = Player._dice
        case nodes.Deck():
            method = Player._deck
        case nodes.Draw():
            method = Player._draw
        case nodes.Group():
            method = Player._group
        case nodes.Mixed():
            method = Player._mixed
        case nodes.Without() | nodes.Beats():
            method = Player._two_pools
        case nodes.Stepped():
            method = Player._stepped
        case nodes.Scored():
            method = Player._scored
        case nodes.Versus():
            method = Player._versus
        case nodes.Until():
            method = Player._until
        case nodes.Member() | nodes.KnownDice() | nodes.Redrawn():
            raise AssertionError("A member is played by its contest, and only the odds make the other two.")
        case _:
            assert_never(node)
    _METHODS[type(node)] = method
    return method
