"""The one view of some odds, which the terminal, a notebook, the bot, the page and a picture only paint."""

from boxcars.render.odds.joint import JointRoll
from boxcars.render.odds.one_roll import OneRoll
from boxcars.render.odds.several import Compared, Grids, Several, Sweeps
from boxcars.render.odds.view import OddsView
from boxcars.render.report import Report


def view_of(report: Report, shipped: Report | None = None) -> OddsView:
    """Return the view for the question's shape. `shipped` answers it in the game before that was edited."""
    summaries, ranges = report.summaries, {len(section.part.ranges) for section in report.sections}
    if len(summaries) == 1:
        return JointRoll(report, shipped) if summaries[0].labels else OneRoll(report, shipped)
    if ranges == {0}:
        return Compared(report, shipped)
    if ranges == {1}:
        return Sweeps(report, shipped)
    return Grids(report, shipped) if ranges == {2} and len(report.sections) == 1 else Several(report, shipped)
