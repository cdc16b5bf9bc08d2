"""Text in, results out: all that the command, the jobs and the tables ask of the engine.

`texts` turns a text into rolls, `rolling` throws them, and `chances` gives their odds or simulates them.
What few callers need is not loaded here: `meaning`, `examples` and `programs`.
"""

from boxcars.api.chances import (
    audit,
    can_estimate,
    estimate,
    odds,
    odds_all,
    simulate,
    simulate_all,
    start_simulation,
)
from boxcars.api.games import game_named, load_game, parse_game, shipped_games
from boxcars.api.rolling import play, roll, roll_all
from boxcars.api.texts import DIALECT_TITLES, blanks, open_call, parse, parse_for_table, split_sentence
from boxcars.notation.contests import TIME_UNITS
from boxcars.notation.faces import split_faces
from boxcars.notation.unfinished import fill_blanks

__all__ = [
    "DIALECT_TITLES",
    "TIME_UNITS",
    "audit",
    "blanks",
    "can_estimate",
    "estimate",
    "fill_blanks",
    "game_named",
    "load_game",
    "odds",
    "odds_all",
    "open_call",
    "parse",
    "parse_for_table",
    "parse_game",
    "play",
    "roll",
    "roll_all",
    "shipped_games",
    "simulate",
    "simulate_all",
    "split_faces",
    "split_sentence",
    "start_simulation",
]
