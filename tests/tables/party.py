"""A GM and players who speak plain HTTP, for the tests of tables."""


class Member:
    def __init__(self, http, table, token):
        self.http, self.table, self.token = http, table, token
        self.headers = {"Authorization": f"Bearer {token}"}

    def send(self, method, path, body=None):
        return self.http.request(method, f"/api/tables/{self.table}{path}", json=body, headers=self.headers)

    def ok(self, method, path, body=None):
        response = self.send(method, path, body)
        assert response.status_code == 200, response.text
        return response.json()

    def post(self, path, **body):
        return self.ok("POST", path, body)

    def refused(self, status, path, **body):
        """The message with which a POST is turned down."""
        response = self.send("POST", path, body)
        assert response.status_code == status, response.text
        return response.json()["error"]["message"]

    def roll(self, text=None, **body):
        return self.post("/rolls", text=text, **body)

    def log(self):
        events, more = [], True
        while more:
            page = self.ok("GET", f"/log?after={events[-1]['seq'] if events else 0}")
            events, more = events + page["events"], page["more"]
        return events

    def state(self):
        return self.ok("GET", "")

    @property
    def id(self):
        return self.state()["you"]

    def play(self, **character):
        self.ok("PUT", "/sheet", {"boxcars_sheet": 1, "hellcrashers": character})
        return self

    def character(self):
        """A Hellcrashers character's fields, with the Fortune and the blessing that it has left."""
        if (playing := self.playing()) is None:
            return None
        stocks = playing["resources"]
        return playing["fields"] | {
            "fortune": stocks["fortune"]["left"],
            "blessing": stocks["blessing"]["left"] > 0,
        }

    def playing(self):
        return self._own()["playing"]

    def _own(self):
        state = self.state()
        return next(player for player in state["players"] if player["id"] == state["you"])


class Gm(Member):
    def __init__(self, http, name="Thursday"):
        response = http.post("/api/tables", json={"name": name})
        assert response.status_code == 200, response.text
        opened = response.json()
        super().__init__(http, opened["id"], opened["token"])
        self.invite = opened["invite"]

    def try_to_seat(self, name):
        return self.http.post(f"/api/tables/{self.table}/players", json={"invite": self.invite, "name": name})

    def seat(self, name):
        response = self.try_to_seat(name)
        assert response.status_code == 200, response.text
        return Member(self.http, self.table, response.json()["token"])
