"""What an audit found."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from boxcars.notation.syntax import Hint
from boxcars.render.json_form import SCHEMA, Json, hint_views
from boxcars.render.parts import Block, Column, Paragraph, Table
from boxcars.results.reported import Printed

HEADINGS = {
    "never-ends": "Can never end",
    "worse-with-more": "Worse with more",
    "worse-at-some": "Worse at some numbers",
    "no-change": "Changes nothing",
    "choices": "Choices compared",
    "near-certain": "All but certain",
    "heaviness": "How heavy, on average",
}
"""The kinds of finding, in the order in which they are listed."""


@dataclass(frozen=True)
class Finding:
    """One thing that an audit has to say."""

    kind: str
    rolls: tuple[str, ...]
    message: str
    figures: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Audit(Printed):
    """`print` shows the findings in plain words."""

    reading: str
    findings: Sequence[Finding]
    hints: tuple[Hint, ...] = ()

    def to_json(self) -> Json:
        found = [
            {"kind": f.kind, "rolls": list(f.rolls), "message": f.message, **f.figures} for f in self.findings
        ]
        return {"schema": SCHEMA, "hints": hint_views(self.hints), "reading": self.reading, "findings": found}

    def _blocks(self) -> Iterator[Block]:
        yield Paragraph(self.reading, "reading")
        if all(finding.kind == "heaviness" for finding in self.findings):
            yield Paragraph("Nothing to warn of.")
        for kind, found in groupby(self.findings, lambda finding: finding.kind):
            yield from (Paragraph(""), Paragraph(HEADINGS[kind], "reading"))
            if kind == "heaviness":
                yield _heaviness(list(found))
            else:
                yield from (Paragraph(f"- {finding.message}", "item") for finding in found)


def _heaviness(found: Sequence[Finding]) -> Table:
    rolls = [f"{each.rolls[0]} (estimate)" if "sampled" in each.figures else each.rolls[0] for each in found]
    dice, waves = ([f"{each.figures[name]:,.1f}" for each in found] for name in ("dice", "waves"))
    return Table("", [""], rolls, [Column("", "dice thrown", dice), Column("", "waves", waves)])
