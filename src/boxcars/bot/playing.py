"""Commands at a channel's table, and how the channel learns of them."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol, TypeVar

from boxcars.bot.markup import Line, key
from boxcars.bot.messages import Button, Message
from boxcars.bot.telling import events_lines, turn_buttons
from boxcars.bot.visit import Visit
from boxcars.errors import BoxcarsError
from boxcars.tables import channels, views
from boxcars.tables.commands import Command
from boxcars.tables.events import Event, Rolled


class Named(Protocol):
    """Something that a person picks by its name, such as a player or a challenge."""

    @property
    def id(self) -> int: ...
    @property
    def name(self) -> str: ...


class Choice(NamedTuple):
    id: int
    name: str


_MOST_LISTED = 20
_CANNOT_POST = (
    "The bot could not post here. Until it can, news of private rolls and from the page is kept, "
    "and comes with the next open roll."
)
INITIATIVE = Choice(0, "Initiative")
Telling = Callable[[Sequence[Event]], list[Line]]
_Named = TypeVar("_Named", bound=Named)


async def play(
    visit: Visit, *commands: Command[Any], tell: Telling = events_lines, again: Sequence[Button] = ()
) -> None:
    """Do all of the commands or none, and reply with what happened. The relay tells of anything private."""
    host, relay, channel = visit.host, visit.services.relay, visit.channel
    me = (await visit.seated()).you
    async with relay.turn(channel):
        await relay.post(channel)
        who = visit.who
        before = host.state(who).seq
        answers = await host.do_all(who, commands)
        backlog = visit.read(channels.backlog, channel)
        given = [answer for answer in answers if isinstance(answer, Event)]
        mine = [each for each in backlog.events if each.seq > before and each.player == me] if backlog else []
        shown = given if visit.private and given else mine
        if shown:
            buttons = await _offers(visit, shown[-1])
            if all(map(_is_repeatable, shown)):
                buttons += again
            await visit.reply(Message(tell(shown), buttons))
        else:
            said = "That was done already." if given else "Done. That adds nothing to the table's log."
            await visit.reply(Message([key(said)]), private=True)
        if await relay.post(channel, () if visit.private else mine):
            return
        if not visit.private:  # Discord shows a command's options to whoever sees an answer to it
            await relay.post(channel, mine, visit.announce)
        await visit.reply(Message([key(f"{_CANNOT_POST} {visit.how_to_let_the_bot_post}")]), private=True)


async def _offers(visit: Visit, event: Event) -> list[Button]:
    table, state, rules, offers = visit.who.table, await visit.seated(), await visit.rules(), []
    price, held = rules and rules.layout and rules.layout.reroll_price, state.me.playing
    if state.rerollable == event.seq and price and held and not held.resources[price.name].objection:
        offers.append(Button(f"Re-roll for 1 {price.label}", "reroll", (table, event.seq)))
    if isinstance(event, Rolled) and event.hidden:
        offers.append(Button("Reveal", "reveal", (table, event.seq)))
    return offers + turn_buttons(table, event)


def _is_repeatable(event: Event) -> bool:
    """Rolling again must not spend a point unasked, repeat real dice, or look like a second try.

    What a blind roll spent is not known here.
    """
    return isinstance(event, Rolled) and not (
        event.real or event.spent or event.challenge or event.initiative
    )


def is_gm(visit: Visit) -> bool:
    state = visit.state()
    return state is not None and state.me.gm


def named(things: Sequence[_Named], name: str, what: str) -> _Named:
    """Find a thing by its name in any case or, as completion gives it for one of two alike, by `name #id`."""
    wanted = name.strip().casefold()
    found = [each for each in things if wanted in (each.name.casefold(), label_of(each, things).casefold())]
    if len(found) == 1:
        return found[0]
    known = ", ".join(label_of(each, things) for each in (found or things)[:_MOST_LISTED])
    advice = f" Choose from: {known}." if known else ""
    raise BoxcarsError(f'This table has {"more than one" if found else "no"} {what} "{name[:100]}".{advice}')


def label_of(thing: Named, things: Sequence[Named]) -> str:
    is_alone = sum(each.name.casefold() == thing.name.casefold() for each in things) == 1
    return thing.name if is_alone else f"{thing.name} #{thing.id}"


def labels(things: Sequence[Named]) -> list[str]:
    return [label_of(each, things) for each in things]


def players_in(state: views.State) -> list[views.Player]:
    return [player for player in state.players if not player.gm]


def aims(state: views.State) -> list[Named]:
    """Return what a roll can count toward."""
    return [*state.challenges, INITIATIVE]
