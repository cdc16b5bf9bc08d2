"""A question of odds, from what was typed to the reply with its chart."""

import base64
from collections.abc import Iterable, Iterator

from boxcars.bot import rolling, traces
from boxcars.bot.markup import Line, Span, code, key, small, strong
from boxcars.bot.memory import Request
from boxcars.bot.messages import Message
from boxcars.bot.visit import Visit
from boxcars.errors import BoxcarsError
from boxcars.jobs.chat import ChatBlock, OddsInChat

_ROWS_BESIDE_A_CHART = 14


async def answer(visit: Visit, request: Request) -> None:
    visit.services.heavy.spend(str(visit.user.id))
    try:
        text = await rolling.filled_in(visit, request)
        found = await visit.ask(OddsInChat(text, request.dialect, at_least=request.at_least))
    except BoxcarsError as error:
        await rolling.refuse(visit, error, request, "odds")
        return
    lines = [key(strong("Odds"), " · ", code(text)), *_odds_lines(found["blocks"], text)]
    lines += map(traces.hint_line, found["hints"])
    if visit.table and (rules := await visit.rules()) and rules.game.decks:
        lines.append(small("Any draw is from a full deck, whatever this table has dealt."))
    if not found["chart"]:
        lines.append(small(f"There is no chart. {found['no_chart']}"))
    files = {"odds.png": base64.b64decode(found["chart"])} if found["chart"] else {}
    await visit.reply(Message(lines, files=files))


def _odds_lines(blocks: Iterable[ChatBlock], asked: str) -> Iterator[Line]:
    for block in blocks:
        if block["role"] == "table":
            # The first rows of a long table are only its tail.
            is_short = len(block["lines"]) <= _ROWS_BESIDE_A_CHART
            yield from (Line([Span(row)], "table" if is_short else "attached") for row in block["lines"])
        elif block["lines"] != [asked]:
            yield from map(key if block["role"] in ("figures", "item") else small, block["lines"])
