"""Cards that are out stay out, and no reply tells of them unless the table sees that it was asked."""

import pytest

RANKS = ["ace", "king", "queen", "jack"]


def game(cards=RANKS, name="cards"):
    faces = ", ".join(f'{{ shows = "{card}", value = {value} }}' for value, card in enumerate(cards, 1))
    return f'format = 2\nname = "{name}"\n[decks.deck]\ncards = [{faces}]\n[rolls.main]\nvalue = "1d6"\n'


def cards(event):
    return [die["face"] for result in event["results"] for die in result["dice"]]


def left(member):
    return member.state()["decks"][0]["left"]


@pytest.fixture(autouse=True)
def the_ace_is_hidden(gm):
    gm.post("/games", file=game())
    assert cards(gm.roll("draw 1 from (deck only=1)", hidden=True)) == ["ace"]


def test_a_filter_deals_each_card_once(gm):
    gm.refused(409, "/rolls", text="2x draw 1 from (deck only=2)")
    assert sorted(cards(gm.roll("3x draw 1 from deck"))) == ["jack", "king", "queen"]


def test_a_refusal_is_the_same_for_a_card_that_is_out_and_for_one_that_is_not(gm, vex):
    replies = set()
    for value in (1, 2):
        before = len(gm.log())
        replies.add(vex.refused(409, "/rolls", text=f"draw 1 from (deck only={value}); draw 4 from deck"))
        assert [event["kind"] for event in gm.log()[before:]] == ["put_back"]
    [reply] = replies
    assert ("3 left" in reply, left(vex)) == (True, 3)


@pytest.mark.parametrize("value", [1, 2])
@pytest.mark.parametrize("aim", ["initiative", "task", "opposed", "name"])
def test_the_table_is_told_of_a_refusal_that_comes_after_the_draw(gm, vex, aim, value):
    task = gm.post("/tasks", name="Dig", goal=5, time=1, unit="days")["seq"]
    guard = gm.post("/opposed", name="Guard", text="1d6")["seq"]
    body = {
        "initiative": {"initiative": True},
        "task": {"challenge": task},
        "opposed": {"challenge": guard},
        "name": {"name": "x" * 100},
    }[aim]
    response = vex.send("POST", "/rolls", {"text": f"draw 1 from (deck only={value}); 1d6", **body})
    assert response.status_code in (400, 409)
    assert (gm.log()[-1]["kind"], left(gm)) == ("put_back", 3)


def test_a_refusal_that_no_card_decides_is_not_logged(gm, vex):
    before = gm.log()
    assert "3 left" in vex.refused(409, "/draws", deck="deck", count=4)
    vex.refused(400, "/rolls", text="draw 1 from dekc")
    vex.refused(400, "/rolls", text="draw 1 from deck", faces=["joker"])
    assert gm.log() == before


@pytest.mark.parametrize(
    ("changes", "rest"),
    [
        ([{"file": game() + "# a remark"}], ["jack", "king", "queen"]),
        ([{"file": game(["Ace", "king", "queen", "jack"])}], ["jack", "king", "queen"]),
        ([{"file": game(["ace", "king", "dame", "jack"])}], ["dame", "jack", "king"]),
        ([{"file": game([*RANKS, "ten"])}], ["jack", "king", "queen", "ten"]),
        ([{"file": game(RANKS[1:])}, {"file": game()}], ["jack", "king", "queen"]),
        ([{"name": "sensation"}, {"file": game()}], ["jack", "king", "queen"]),
        ([{"name": "poker"}, {"file": game()}], ["jack", "king", "queen"]),
        ([{"name": "hc"}, {"file": game(["one", *RANKS[1:]], "house")}], ["jack", "king", "queen"]),
    ],
)
def test_no_change_of_game_brings_a_card_back(gm, changes, rest):
    for change in changes:
        gm.post("/games", **change)
    assert left(gm) == len(rest)
    assert sorted(cards(gm.post("/draws", deck="deck", count=len(rest)))) == rest
    gm.refused(409, "/draws", deck="deck")
    gm.post("/shuffles", deck="deck")
    assert left(gm) == len(rest) + 1


def test_an_opposed_roll_is_judged_even_if_a_shuffle_gave_both_sides_the_same_card(gm, vex):
    guard = gm.post("/opposed", name="Guard", text="draw 1 from (deck only=2)")["seq"]
    gm.post("/shuffles", deck="deck")
    assert vex.roll("draw 1 from (deck only=2)", challenge=guard)["challenge"]["outcome"] == "tie"


def test_opposed_poker_hands_from_separate_decks_are_compared_whole(gm, vex):
    hand = cards(gm.roll("poker 5"))
    guard = gm.post("/opposed", name="Dealer", text="poker 5", faces=hand)["seq"]
    assert vex.roll("poker 5", faces=hand, challenge=guard)["challenge"]["outcome"] == "tie"
