"""Any text, and any game's roll, makes a message that fits and says what it was given."""

import json
import re

import pytest
from bot.conftest import as_read
from hypothesis import given, settings
from hypothesis import strategies as st

import boxcars
from boxcars import api, jobs
from boxcars.bot import traces
from boxcars.bot.markup import Line, Span, clipped, fitted, key

MARKS = [
    "*",
    "_",
    "~~",
    "||",
    "`",
    "```",
    "\\",
    "@everyone",
    "<@1>",
    "# ",
    "-# ",
    "> ",
    "- ",
    "1. ",
    "\n",
    " ",
]
texts = st.lists(st.sampled_from([*MARKS, ":smile:", "https://a.b", "[a](b)", "🎲", "x"]), max_size=8).map(
    "".join
)
spans = st.builds(
    lambda text, times, style: Span(text * times, style),
    texts,
    st.sampled_from([1, 1, 40, 400]),
    st.sampled_from(["plain", "strong", "code", "gone"]),
)
lines = st.builds(Line, st.lists(spans, min_size=1, max_size=6), st.sampled_from(["key", "detail", "small"]))


@settings(max_examples=60)
@given(st.lists(lines, min_size=1, max_size=30))
def test_any_lines_fit_a_message(given_lines):
    content, whole = fitted([key("Vex"), *given_lines])
    assert content.startswith("Vex")
    assert len(content.encode("utf-16-le")) <= 2 * 2_000
    assert (whole is not None) == content.endswith("attached.")


@given(texts)
def test_text_is_read_as_it_was_typed(text):
    content, _ = fitted([key(text, ".")])
    assert as_read(content).strip() == f"{text}.".replace("\n", " ").strip()
    unescaped = re.sub(r"\\.", "x", content)
    assert not re.search(r"[*_~|`<\[\\\n]|@\w|:\S|^ *([-#>]|\d+\.)", unescaped)


@pytest.mark.parametrize("kind", ["key", "table"])
@pytest.mark.parametrize("mark", ["*", "@", "🎲"])
def test_one_line_of_the_worst_marks_still_shows(kind, mark):
    content, whole = fitted([Line([Span(mark * 3_000)] * (5 if kind == "key" else 1), kind)])
    assert mark in content
    assert mark * 3_000 in whole


def test_a_label_is_not_cut_inside_a_character():
    assert clipped("🎲" * 50, 80) == "🎲" * 39 + "…"


@pytest.mark.parametrize("game", api.shipped_games(), ids=lambda game: game.name)
def test_every_example_shows_each_face_and_its_verdict(game):
    examples = [each for each in game.examples if not each.text.startswith("joint") and ".." not in each.text]
    assert examples
    for example in examples:
        results = api.roll_all(example.text, seed=1).to_json()["results"]
        content, whole = fitted(list(traces.result_lines(results)))
        for result in results:
            signs = game.mechanics[next(iter(game.mechanics))].style.signs
            for die in result["dice"]:
                drawn = "".join(signs.get(word, word) for word in str(die["face"]).split())
                assert drawn in (whole or as_read(content)) or str(die["face"]) in (whole or as_read(content))
        assert len(results) > 1 or results[0]["verdict"] in as_read(content)


@pytest.mark.parametrize(
    ("text", "faces", "said"),
    [
        ("poker 5", ["as", "ah", "ks", "10c", "7d"], ["A♠, A♥, K♠, 10♣, 7♦", "Pair of aces."]),
        ("genesys 1 difficulty=1", ["success success", "threat"], ["ability ✷✷", "✷ success", "▽ threat"]),
    ],
)
def test_symbols_and_cards_are_drawn(text, faces, said):
    content = as_read(fitted(list(traces.result_lines([boxcars.roll(text, faces=faces).to_json()]))).content)
    assert all(part in content for part in said), content


def test_an_answer_that_could_outgrow_a_file_is_refused():
    asked = {"text": f"1000x 1d6[{'x' * 60}] # {'y' * 9_000}", "game": None, "dialect": None}
    ending, body = jobs.answer("chat/roll", json.dumps(asked).encode())
    assert (ending, b"over the limit of 3,000,000 bytes" in body) == (jobs.Ending.REFUSED, True)
