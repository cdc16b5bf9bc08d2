"""The routes, as a program uses them."""

import csv
import io
from fractions import Fraction

import pytest

HOUSE_RULE = 'format = 1\nname = "easy"\nextends = "hellcrashers"\n[rules]\nadded_needs = 1\n'


def results(client, route, **body):
    response = client.post(f"/api/{route}", json=body)
    assert response.status_code == 200, response.text
    assert response.json()["schema"] == 1
    return response.json()["results"]


def refusal(response, status=400):
    assert response.status_code == status, response.text
    return response.json()["error"]


def test_a_roll_lists_dice_that_add_up_and_replay(client):
    [roll] = results(client, "roll", text="10d6! + 2")
    faces = [die["face"] for die in roll["dice"]]
    assert len(faces) == 10 + faces.count(6)
    assert roll["value"] == sum(faces) + 2
    assert results(client, "roll", text="10d6! + 2", faces=faces) == [roll]


def test_rolls_differ_unless_seeded(client):
    assert results(client, "roll", text="40d20") != results(client, "roll", text="40d20")
    assert results(client, "roll", text="40d20", seed=7) == results(client, "roll", text="40d20", seed=7)


def test_too_few_faces_say_what_to_throw_next(client):
    needs = refusal(client.post("/api/roll", json={"text": "hc 3", "faces": [1, 6, 6]}))["needs"]
    assert (needs["count"], needs["die"]) == (2, "d6")


def test_symbols_and_cards_are_sent_as_the_words_that_they_show(client):
    needs = refusal(client.post("/api/roll", json={"text": "genesys 2", "faces": ["success success"]}))[
        "needs"
    ]
    assert needs["count"] == 1
    assert "blank" in needs["faces"]
    [roll] = results(client, "roll", text="genesys 2", faces=["success success", "blank"])
    assert roll["value"] == 2


def test_a_reading_sets_out_a_contest_for_a_form(client):
    [task] = results(client, "read", text="2x hc 3, 1d4 until 10 within 3 every 90m # dig")
    diggers, helper = task["contest"].pop("team")
    assert (diggers["count"], diggers["call"]["arguments"]) == (2, {"rating": 3})
    assert helper == {"text": "1d4", "call": None, "count": 1}
    every = {"amount": 90, "unit": "minute"}
    assert task["contest"] == {"form": "cumulative", "goal": 10, "within": 3, "every": every}
    assert task["comment"] == "dig"
    duel, team, alone = (
        each["contest"] for each in results(client, "read", text="d4 vs d6; 1x d4 vs d6; d4")
    )
    assert (duel["form"], duel["opponent"]["text"], team["form"], alone) == ("opposed", "d6", "team", None)


def test_exact_odds_of_two_dice(client):
    [odds] = results(client, "odds", text="2d6", exact=True)
    found = {outcome["value"]: Fraction(outcome["fraction"]) for outcome in odds["outcomes"]}
    assert found == {total: Fraction(6 - abs(total - 7), 36) for total in range(2, 13)}


def test_odds_as_csv(client):
    response = client.post("/api/odds.csv", json={"text": "1d4"})
    assert response.headers["content-type"] == "text/csv; charset=utf-8"
    rows = list(csv.DictReader(io.StringIO(response.text)))
    assert [(row["value"], float(row["p"])) for row in rows] == [(face, 0.25) for face in "1234"]


def test_audit_finds_the_worse_pool(client):
    findings = client.post("/api/audit", json={"text": "sensation 4..5"}).json()["findings"]
    worse = [finding["rolls"] for finding in findings if finding["kind"] == "worse-with-more"]
    assert worse == [["sensation 4", "sensation 5"]]


def test_the_dialect_changes_the_meaning(client):
    for dialect, value in {"avrae": 3, "foundry": 13}.items():
        [roll] = results(client, "roll", text="3d6k3", dialect=dialect, faces=[4, 3, 6])
        assert roll["value"] == value
    [roll] = results(client, "roll", text="3d6>5", dialect="roll20", faces=[4, 5, 6])
    assert roll["value"] == 2


@pytest.mark.parametrize("padding", ["", "# a long file\n" * 20_000], ids=["short", "long"])
def test_a_game_file_lasts_for_its_own_request(client, padding):
    game = HOUSE_RULE + padding
    [roll] = results(client, "roll", text="easy 1", game=game, faces=[6, 1])
    assert roll["value"] == 2
    assert [each["name"] for each in client.post("/api/games", json={"game": game}).json()["games"]] == [
        "easy"
    ]
    assert "easy" in refusal(client.post("/api/roll", json={"text": "easy 1"}))["message"]
    shipped = [each["name"] for each in client.get("/api/games").json()["games"]]
    assert shipped[:2] == ["hellcrashers", "sensation"]
    assert "easy" not in shipped


@pytest.mark.parametrize("route", ["read", "roll", "odds", "odds.csv", "audit"])
def test_a_mistake_has_its_place_and_a_fix(client, route):
    error = refusal(client.post(f"/api/{route}", json={"text": "hc 4 blesed"}))
    assert error["text"][error["start"] : error["end"]] == "blesed"
    assert error["fixes"] == ["hc 4 blessed"]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"", "not JSON"),
        (b"\xff\xfe\xfd", "not JSON"),
        (b"[" * 20_000, "not JSON"),
        (b'{"text": "d6", "seed": ' + b"9" * 5_000 + b"}", "not JSON"),
        (b'["2d6"]', "JSON object"),
        (b"{}", '"text" is missing'),
        (b'{"text": 6}', '"text" must be a string'),
        (b'{"text": "d6 # \\ud800"}', "valid Unicode"),
        (b'{"text": "d6", "seed": true}', '"seed" must be a whole number'),
        (b'{"text": "d6", "faces": [1.5]}', "list of whole numbers"),
        (b'{"text": "d6", "face": [1]}', 'no field "face"'),
        (b'{"text": "d6", "dialect": "klingon"}', "roll20"),
        (b'{"text": "d6", "game": "name ="}', "TOML"),
        (b'{"text": "60000d6; 60000d6"}', "100,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_body_is_refused_with_its_cause(client, body, cause):
    assert cause in refusal(client.post("/api/roll", content=body))["message"]


@pytest.mark.parametrize("text", ["100000d1000000", "2000x d6", "1..900d20!kh5"])
def test_odds_past_the_limits_give_advice_that_fits_the_page(client, text):
    message = refusal(client.post("/api/odds", json={"text": text}))["message"]
    assert "limit" in message
    assert message.endswith(
        '. Try a smaller roll. In a terminal, "boxcars simulate" can estimate a large one.'
    )
    assert "--" not in message


def test_wrong_routes_and_methods_have_the_same_shape(client):
    assert refusal(client.get("/api/nothing"), 404)["message"]
    assert refusal(client.get("/api/roll"), 405)["message"]


def test_a_roll_of_a_runaway_program_is_stopped_after_a_second(client):
    program = "loop A over {1..9999} { loop B over {1..9999} { X: A + B } }\noutput 1"
    refused = client.post("/api/roll", json={"text": program, "dialect": "anydice"})
    assert "limit of 1 second and" in refused.json()["error"]["message"]
