import os
from collections import Counter
from itertools import product

import pytest

import boxcars
from boxcars.model.dice import Die
from boxcars.play import sources


@pytest.mark.parametrize(("sides", "dice"), [(6, 1), (6, 2), (20, 1), (100, 1), (3, 4)])
def test_every_throw_has_the_same_number_of_draws(sides, dice):
    """Fed each two-byte draw once, an unbiased source gives each throw equally often."""
    draws = (number.to_bytes(2) for number in range(2**16))
    source, throws = sources.random_source(lambda size: next(draws)), Counter()

    ask = sources.Ask(Die.with_sides(sides), dice, (), None)

    def throw_all():
        while True:
            throws[tuple(face.worth for face in source(ask))] += 1

    with pytest.raises(StopIteration):
        throw_all()
    assert throws == dict.fromkeys(product(range(1, sides + 1), repeat=dice), 2**16 // sides**dice)


def test_the_default_source_is_the_system_and_is_level():
    assert sources.SYSTEM.__closure__[0].cell_contents.__closure__[0].cell_contents is os.urandom
    counts = Counter(boxcars.roll("60000d6").faces)
    # With five degrees of freedom, fair dice pass 60 about once in 10^11 runs.
    assert sum((counts[face] - 10_000) ** 2 / 10_000 for face in range(1, 7)) < 60


def test_a_seed_always_gives_the_same_dice():
    assert boxcars.roll("30d6", seed=5).faces == boxcars.roll("30d6", seed=5).faces
    assert len({tuple(boxcars.roll("30d6", seed=seed).faces) for seed in (-5, 0, 5)}) == 3


@pytest.mark.parametrize(
    ("text", "faces", "words"),
    [
        ("hc 3", [1, 5, 6], "1 more for the 6"),
        ("hc 0 cursed", [6, 5], "ended after 1"),
        ("hc 2", [1, 7], "cannot show 7: its faces are 1 to 6. Correct face number 2"),
        ("d{1,3}", [2], "its faces are 1, 3"),
        ("1d6", ["one"], "whole numbers"),
        ("1d6", [0], "cannot show 0"),
    ],
)
def test_wrong_faces_say_what_was_expected(text, faces, words):
    with pytest.raises(boxcars.BoxcarsError, match=words):
        boxcars.roll(text, faces=faces)
