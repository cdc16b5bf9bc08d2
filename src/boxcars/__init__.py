"""Boxcars: one definition of a dice rule gives its traced roll, its exact odds and its simulation."""

from importlib import import_module
from typing import TYPE_CHECKING

from boxcars.api import audit, load_game, odds, odds_all, parse_game, roll, roll_all, simulate, simulate_all
from boxcars.errors import BoxcarsError, OverBudget
from boxcars.results.roll import Roll, RolledDie
from boxcars.results.several import Results
from boxcars.rulebook.game import Game

__all__ = [
    "Audit",
    "BoxcarsError",
    "Game",
    "Odds",
    "OverBudget",
    "Results",
    "Roll",
    "RolledDie",
    "Simulation",
    "audit",
    "load_game",
    "odds",
    "odds_all",
    "parse_game",
    "roll",
    "roll_all",
    "simulate",
    "simulate_all",
]

if TYPE_CHECKING:
    from boxcars.results.audit import Audit
    from boxcars.results.odds import Odds
    from boxcars.results.simulation import Simulation
else:

    def __getattr__(name: str) -> type:
        """These come late, so that a roll does not load the odds engine."""
        if name in ("Audit", "Odds", "Simulation"):
            return getattr(import_module(f"boxcars.results.{name.lower()}"), name)
        raise AttributeError(f"module 'boxcars' has no attribute {name!r}")
