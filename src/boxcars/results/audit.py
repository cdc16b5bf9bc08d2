"""What an audit found."""

from collections.abc import Sequence
from dataclasses import dataclass

from boxcars.render.json_form import Json, audit_json
from boxcars.render.layout import Paragraph, lay_out_audit
from boxcars.render.notebook import blocks_html
from boxcars.render.report import Finding, Hint
from boxcars.render.screen import PLAIN, Screen, hint_lines
from boxcars.render.terminal import blocks_text


@dataclass(frozen=True)
class Audit:
    """`print` shows the findings in plain words."""

    reading: str
    findings: Sequence[Finding]
    hints: tuple[Hint, ...] = ()

    def to_json(self) -> Json:
        return audit_json(self.reading, self.findings, self.hints)

    def to_text(self, screen: Screen = PLAIN) -> str:
        findings = blocks_text(lay_out_audit(self.reading, self.findings), screen)
        return "\n".join([findings, *hint_lines(self.hints)])

    def __str__(self) -> str:
        return self.to_text()

    def _repr_html_(self) -> str:
        return blocks_html(
            [*lay_out_audit(self.reading, self.findings), *map(Paragraph, hint_lines(self.hints))]
        )
