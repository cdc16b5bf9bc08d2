"""A message on its way to Discord, within Discord's limits."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import discord

from boxcars.bot.markup import Line, clipped, fitted

_LABEL = 80
BUTTONS = 5


class Button(NamedTuple):
    label: str
    deed: str
    about: Sequence[object]
    """All that a press needs, so that it works after a restart."""


@dataclass
class Message:
    lines: Sequence[Line]
    buttons: Sequence[Button] = ()
    files: Mapping[str, bytes] = field(default_factory=dict)

    def options(self) -> dict[str, Any]:
        """Return the arguments for any of discord.py's ways to send."""
        content, whole = fitted(self.lines)
        files = {**self.files, **({"whole.txt": whole.encode()} if whole else {})}
        options: dict[str, Any] = {
            "content": content,
            "files": [discord.File(io.BytesIO(data), name) for name, data in files.items()],
            "allowed_mentions": discord.AllowedMentions.none(),
            "suppress_embeds": True,
        }
        if self.buttons:
            view = options["view"] = discord.ui.View(timeout=None)
            for label, deed, about in self.buttons[:BUTTONS]:
                name = ":".join(map(str, [deed, *about]))
                view.add_item(discord.ui.Button(label=clipped(label, _LABEL), custom_id=name))
            view.stop()  # or discord.py would hold it for ever. A press is known by its id alone
        return options
