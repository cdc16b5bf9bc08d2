"""Who may see and do what."""

import pytest
from tables.party import Gm, Member

SECRET = {"text": "d999999 # ambush", "faces": [424242], "name": "Lurker", "hidden": True, "key": "k"}
TRACES = ("999999", "ambush", "424242", "Lurker")


def test_every_route_turns_away_whoever_has_no_seat(http, gm, vex):
    gm.ok("DELETE", f"/players/{vex.id}")
    before = gm.log()
    prefix = "/api/tables/{table}"
    routes = [
        (method, route.path.removeprefix(prefix).format(number=1))
        for route in http.tables.routes
        for method in route.methods - {"HEAD"}
        if route.path.startswith(prefix) and not route.path.endswith("/players")
    ]
    assert ("GET", "/events") in routes
    strangers = [
        Member(http, gm.table, token) for token in ("", "guess", gm.invite, Gm(http).token, vex.token)
    ]
    answers = {
        (response.status_code, response.text)
        for stranger in [*strangers, Member(http, "no-such-table", gm.token)]
        for response in (stranger.send(method, path, {"text": "d6"}) for method, path in routes)
    }
    assert [status for status, _ in answers] == [401]
    assert gm.log() == before


@pytest.mark.parametrize(
    ("method", "path", "body"),
    [
        ("POST", "/rolls", {"text": "d6", "hidden": True}),
        ("POST", "/reveals", {"seq": 1}),
        ("POST", "/rounds", {}),
        ("POST", "/evenings", {}),
        ("POST", "/awards", {"player": 2, "beyond_full": True}),
        ("POST", "/opposed", {"name": "Guard", "text": "hc 3"}),
        ("POST", "/tasks", {"name": "Dig", "goal": 1, "time": 1, "unit": "days"}),
        ("POST", "/strikes", {"seq": 1}),
        ("POST", "/counts", {"seq": 1, "challenge": 1}),
        ("POST", "/progress", {"challenge": 1, "progress": 1}),
        ("POST", "/initiative", {"name": "Vex", "value": 99}),
        ("POST", "/initiative/end", {}),
        ("POST", "/initiative/back", {}),
        ("POST", "/invite", {}),
        ("POST", "/players/2/seat", {}),
        ("DELETE", "/players/2", None),
        ("DELETE", "/challenges/1", None),
    ],
)
def test_a_player_cannot_do_the_gms_deeds(vex, method, path, body):
    assert vex.send(method, path, body).status_code == 403


def test_a_hidden_roll_leaves_by_no_route_until_it_is_revealed(gm, vex):
    vex.play()
    gm.ok("PUT", "/sheet", {"boxcars_sheet": 1, "saved": [{"name": "Lurker", "text": SECRET["text"]}]})
    hidden = gm.post("/rolls", **SECRET)
    assert gm.log()[-1] == hidden
    assert hidden["results"][0]["value"] == 424242
    assert set(vex.log()[-1]) == {"seq", "at", "kind", "player", "by", "message", "hidden"}

    seen = [vex.send("GET", path) for path in ("", "/log", "/log.json", "/log.csv", "/sheet")]
    seen += [
        vex.send("POST", "/rolls", {"reroll": hidden["seq"]}),
        vex.send("POST", "/rolls", {"text": "d6", "challenge": hidden["seq"]}),
        vex.send("POST", "/rolls", {"text": "d6", "key": "k"}),
        vex.send("POST", "/reveals", {"seq": hidden["seq"]}),
    ]
    assert [trace for trace in TRACES for response in seen if trace in response.text] == []

    before = vex.log()
    reveal = gm.post("/reveals", seq=hidden["seq"])
    assert gm.post("/reveals", seq=hidden["seq"]) == reveal
    assert vex.log() == [*before, reveal]
    assert (reveal["reveals"], reveal["results"], reveal["real"]) == (hidden["seq"], hidden["results"], True)


def everything_seen_by(member, seq):
    seen = [
        member.send("GET", path) for path in ("", "/log", "/log.json", "/log.csv", "/game", "/receipt?key=k")
    ]
    seen += [member.send("POST", "/rolls", {"reroll": seq}), member.send("POST", "/counts", {"seq": seq})]
    return "".join(response.text for response in seen)


@pytest.mark.parametrize("privacy", ["whisper", "blind"])
def test_a_whisper_is_for_two_and_a_blind_roll_for_the_gm_alone(gm, vex, moth, privacy):
    asked = {"text": "424242 + 0 * d999999 # ambush", "name": "Lurker", privacy: True, "key": "k"}
    answers = [vex.send("POST", "/rolls", asked) for _ in range(2)]
    seq = answers[0].json()["seq"]
    task = gm.post("/tasks", name="Dig", goal=5, time=1, unit="days")["seq"]
    assert "Reveal it first" in gm.refused(409, "/counts", seq=seq, challenge=task)
    own = everything_seen_by(vex, seq) + "".join(answer.text for answer in answers)
    for trace in TRACES:
        assert trace in gm.send("GET", "/log.json").text
        assert trace not in everything_seen_by(moth, seq)
        assert (trace in own) == (privacy == "whisper")
    moth.refused(403, "/reveals", seq=seq)
    assert vex.send("POST", "/reveals", {"seq": seq}).status_code == (200 if privacy == "whisper" else 403)
    assert gm.post("/reveals", seq=seq) == moth.log()[-1]
    assert moth.log()[-1]["results"][0]["value"] == 424242


def test_the_reroll_and_the_striking_of_a_whisper_tell_the_others_nothing(gm, vex, moth):
    first = vex.play().roll("hc 1 # ambush", faces=[1], whisper=True, name="Lurker")
    again = vex.roll(reroll=first["seq"], faces=[5])
    gm.post("/strikes", seq=again["seq"], refund=True)
    assert (again["privacy"], again["results"][0]["value"]) == ("whisper", 1)
    assert [trace for trace in TRACES if trace in everything_seen_by(moth, first["seq"])] == []


def test_a_new_player_of_the_same_name_does_not_inherit_whispers(gm, vex):
    seq = vex.roll("424242", whisper=True)["seq"]
    gm.ok("DELETE", f"/players/{vex.id}")
    assert "424242" not in everything_seen_by(gm.seat("Vex"), seq)


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        ({"whisper": True, "initiative": True}, "give it away"),
        ({"blind": True, "faces": [1]}, "no real dice"),
        ({"blind": True, "whisper": True}, "only one"),
    ],
)
def test_a_private_roll_that_could_not_stay_private_is_refused(vex, body, complaint):
    assert complaint in vex.refused(400, "/rolls", text="d6", **body)


def test_a_hidden_roll_cannot_move_a_task(gm):
    task = gm.post("/tasks", name="Dig", goal=5, time=1, unit="days")["seq"]
    assert "give it away" in gm.refused(400, "/rolls", text="hc 3", hidden=True, challenge=task)


def test_only_a_hidden_roll_is_revealed(gm):
    assert "not a hidden roll" in gm.refused(409, "/reveals", seq=gm.roll("d6")["seq"])
    assert "no event 99" in gm.refused(409, "/reveals", seq=99)


def test_a_sheet_is_its_owners_alone(gm, vex, moth):
    before = vex.play(stress=1).character()
    moth.play(stress=5)
    for meddler in (gm, moth):
        sheet = {"boxcars_sheet": 1, "hellcrashers": {"stress": 9}}
        assert meddler.send("PUT", "/sheet", {**sheet, "player": vex.id}).status_code == 400
    assert vex.character() == before


def test_a_renewed_invitation_replaces_the_old_and_unseats_no_one(gm, vex):
    renewed = gm.post("/invite")["invite"]
    assert gm.try_to_seat("Late").status_code == 403
    gm.invite = renewed
    gm.seat("Late")
    assert vex.roll("d6")["by"] == "Vex"


def test_a_removed_player_leaves_their_rolls_and_frees_their_name(gm, vex):
    roll = vex.roll("d6", key="k")
    gm.ok("DELETE", f"/players/{vex.id}")
    assert roll in gm.log()
    assert gm.seat("Vex").roll("d6", key="k")["player"] != roll["player"]
    assert gm.send("DELETE", f"/players/{gm.id}").status_code == 409


def test_no_secret_is_stored(tmp_path, gm, vex):
    stored = b"".join(path.read_bytes() for path in tmp_path.iterdir())
    assert gm.table.encode() in stored
    assert [secret for secret in (gm.token, gm.invite, vex.token) if secret.encode() in stored] == []


def test_each_refusal_has_its_kind(gm, vex):
    replies = [
        Member(gm.http, gm.table, "guess").send("GET", ""),
        vex.send("POST", "/rounds", {}),
        gm.send("POST", "/reveals", {"seq": 99}),
    ]
    assert [reply.json()["error"]["kind"] for reply in replies] == ["NoSeat", "NotAllowed", "Conflict"]
