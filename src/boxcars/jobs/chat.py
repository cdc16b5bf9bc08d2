"""The jobs that a chat bot asks for, whose replies must fit a message or its attachment."""

import base64
from typing import TypedDict

from boxcars.errors import BoxcarsError
from boxcars.explain.view import HintView
from boxcars.jobs.questions import Job, Question, RollDice
from boxcars.render import charts
from boxcars.render.json_form import hint_views
from boxcars.render.parts import Table
from boxcars.render.screen import Screen
from boxcars.render.terminal import table_lines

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
        view = self.odds().asking(self.at_least).view()
        reply = ChatOdds(blocks=[], hints=hint_views(view.hints), chart=None, no_chart=None)
        for block in view.printed():
            if isinstance(block, Table):
                reply["blocks"].append(
                    ChatBlock(role="table", lines=[*table_lines(block.but(bars=()), _CHAT)])
                )
            elif block.text and block.role != "abridged":  # a chat has no CSV to point to
                reply["blocks"].append(ChatBlock(role=block.role, lines=[block.text]))
        try:
            reply["chart"] = base64.b64encode(charts.image_of(charts.draw(view), "png")).decode()
        except BoxcarsError as error:
            reply["no_chart"] = error.message
        return reply


JOBS: tuple[type[Job[object]], ...] = (RollInChat, OddsInChat)
