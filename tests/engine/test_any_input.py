"""Whatever the input, the answer is a result or a `BoxcarsError`."""

import json
import re
from collections import Counter
from functools import partial
from pathlib import Path
from random import Random

import pytest
from expressions import rolls
from hypothesis import given, settings
from hypothesis import strategies as st

import boxcars
from boxcars import api
from boxcars.api.examples import faults
from boxcars.notation.dialects import DIALECTS

PIECES = """0 1 2 3 6 20 d d6 dF d% 3d6 ! !! !o !p k kh kl dh dl ro rr r f cs min max count fail added matches
matching held >= <= > < = + - * / ( ) { } [ ] [[ ]] , ; .. . x vs until within every 4h floor abs hc sensation
.check blessed target= rerolls= none win # ≥ − \uff10 ² \\ \x00 \ud800 İ let in if then else given as and
or not draw from repeat to : " ^ % limit= only nth by pool joint without beats
e ra mi p h l xo df sf ms even mt // != ** adv""".split()  # noqa: SIM905
NUMBERS = ["0", "1", "7", "-1", "1.5", "1..2", "(0)", "(1/2)", "(1d2 - 2)", "(1d2!)", "9" * 30]
FILES = [
    path.read_text("utf-8")
    for path in (
        Path(__file__).parent.parent / "fixtures" / "game-1.toml",
        *sorted(Path(boxcars.__file__).parent.glob("games/*.toml")),
    )
]
VALUES = [
    '""',
    "0",
    "-1",
    "1.5",
    "true",
    "[]",
    "{}",
    "[{}]",
    "[[]]",
    '["a"]',
    "1979-05-27",
    '"1d6"',
    '"{"',
    "9" * 200,
]

texts = st.one_of(
    st.text(max_size=30), st.lists(st.sampled_from([*PIECES, " ", " ", " "]), max_size=9).map("".join)
)


def assert_can_be_shown(error):
    assert error.message.strip()
    assert 0 <= error.start <= len(error.text or "")
    str(error).encode()
    json.dumps(error.to_json())


def use(text, **options):
    """Gives the names of the calls that answered."""
    try:
        api.parse(text, **options)
    except boxcars.BoxcarsError as error:
        assert_can_be_shown(error)
        return []
    answered = ["parse"]
    for ask in (
        partial(api.roll_all, seed=1, max_dice=2000),
        partial(api.odds_all, exact=True, budget=0.05),
        partial(api.audit, budget=0.05),
    ):
        try:
            answer = ask(text, **options)
        except boxcars.BoxcarsError as error:
            assert_can_be_shown(error)
        else:
            str(answer).encode()
            json.dumps(answer.to_json(), allow_nan=False)
            answered.append(ask.func.__name__)
    return answered


@given(texts, st.sampled_from(list(DIALECTS)))
@settings(max_examples=settings().max_examples * 4)
def test_any_text(text, dialect):
    use(text, dialect=dialect)


def damaged(text, random):
    """A piece is lost, doubled, moved or changed, or one is put in."""
    pieces = re.findall(r"[a-z_]+|[0-9]+|.", text)
    place, other = random.randrange(len(pieces)), random.randrange(len(pieces))
    numbers = [n for n, piece in enumerate(pieces) if piece.isdigit()] or [place]
    match random.randrange(7):
        case 0:
            del pieces[place : place + random.choice((1, 1, 2, 99))]
        case 1:
            pieces.insert(place, pieces[other])
        case 2:
            pieces[place], pieces[other] = pieces[other], pieces[place]
        case 3:
            pieces[place] = random.choice(PIECES)
        case 4:
            pieces.insert(place, f" {random.choice(PIECES)} ")
        case _:
            pieces[random.choice(numbers)] = random.choice(NUMBERS)
    return "".join(pieces)


@pytest.mark.parametrize(("dialect", "count"), [(None, 330), ("avrae", 90), ("foundry", 90), ("roll20", 40)])
def test_any_damaged_roll(dialect, count, counted_time):
    random = Random(0)
    texts = [damaged(text, random) for text in rolls(count, 0, dialect)]
    answered = Counter(call for text in texts for call in use(text, dialect=dialect))
    assert len(texts) / 6 < answered["parse"] < len(texts) * 5 / 6
    assert min(answered["roll_all"], answered["odds_all"], answered["audit"]) > answered["parse"] / 2


@st.composite
def damaged_files(draw):
    lines = draw(st.sampled_from(FILES)).splitlines()
    for _ in range(draw(st.integers(1, 2))):
        place = draw(st.integers(0, len(lines) - 1))
        line, cut = lines[place], draw(st.integers(0, 70))
        key = line.partition("=")[0]
        lines[place] = draw(
            st.one_of(
                st.sampled_from(["", *lines]),
                st.sampled_from(VALUES).map(f"{key}= ".__add__),
                texts.map(lambda text, key=key: f"{key}= {json.dumps(text)}"),
                texts.map(lambda text, line=line, cut=cut: line[:cut] + text + line[cut + 1 :]),
            )
        )
    return "\n".join(lines)


@given(damaged_files())
@settings(max_examples=settings().max_examples * 3)
def test_any_game_file(text):
    try:
        game = api.parse_game(text)
    except boxcars.BoxcarsError as error:
        assert_can_be_shown(error)
        return
    for example in game.examples[:2]:
        for fault in faults(game, example):
            fault.encode()
        use(example.text, games=[game])
