"""The jobs that a chat bot asks for, whose replies must fit a message or its attachment."""

import base64
import tempfile
from pathlib import Path
from typing import TypedDict

from boxcars.errors import BoxcarsError
from boxcars.explain.view import HintView
from boxcars.jobs.questions import Job, Question, RollDice
from boxcars.render.json_form import hints_json
from boxcars.render.layout import Block, Grid, lay_out
from boxcars.render.screen import Screen
from boxcars.render.terminal import blocks_text
from boxcars.results.reported import Reported, report_from

# Under Discord's limit on a file, and little enough to read on the bot's event loop.
_REPLY_BYTES = 3_000_000
_CHAT = Screen(width=60)


class RollInChat(RollDice):
    name = "chat/roll"
    most_dice = 5_000
    most_bytes = _REPLY_BYTES
    advice = "Try a smaller roll."


class ChatBlock(TypedDict):
    role: str
    lines: list[str]


class ChatOdds(TypedDict):
    blocks: list[ChatBlock]
    hints: list[HintView]
    chart: str | None
    """A PNG file, in base 64."""
    no_chart: str | None
    """Why there is none."""


class OddsInChat(Question[ChatOdds]):
    name = "chat/odds"
    most_bytes = _REPLY_BYTES
    advice = "Try a smaller roll. The page can estimate a large one."

    at_least: int | None = None

    def run(self) -> ChatOdds:
        results = self.odds() if self.at_least is None else self.odds().asking(self.at_least)
        blocks = [found for block in lay_out(report_from(results)) if (found := _for_chat(block))]
        chart = no_chart = None
        try:
            chart = _chart(results)
        except BoxcarsError as error:
            no_chart = error.message
        return ChatOdds(blocks=blocks, hints=hints_json(results.hints), chart=chart, no_chart=no_chart)


def _for_chat(block: Block) -> ChatBlock | None:
    if isinstance(block, Grid):
        return ChatBlock(role="table", lines=blocks_text([block._replace(bars=None)], _CHAT).splitlines())
    if not block.text or block.role == "abridged":  # a chat has no CSV to point to
        return None
    return ChatBlock(role=block.role, lines=[block.text])


def _chart(results: Reported) -> str:
    with tempfile.TemporaryDirectory() as folder:
        results.chart(file := Path(folder, "odds.png"))
        return base64.b64encode(file.read_bytes()).decode()


JOBS: tuple[type[Job[object]], ...] = (RollInChat, OddsInChat)
