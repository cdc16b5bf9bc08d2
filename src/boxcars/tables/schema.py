"""The database's layout. A release never edits a migration: it adds one."""

# "Boxc", in the header field that SQLite keeps for telling one program's files from another's.
APPLICATION_ID = 0x426F7863

JSON_COLUMNS = {
    "events": ("public", "secret"),
    "players": ("sheet", "purse"),
    "challenges": ("state",),
    "tables": ("initiative", "dealt"),
    "buttons": ("request",),
}

# Entry N takes a database from version N to N + 1. The version is SQLite's user_version.
# The function shipped_name is `earlier_games.name_of`.
MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
        f"PRAGMA application_id = {APPLICATION_ID}",
        """CREATE TABLE tables (
            id TEXT PRIMARY KEY,
            name TEXT NOT NULL,
            invite_hash BLOB NOT NULL,
            evening INTEGER NOT NULL DEFAULT 1,
            round INTEGER NOT NULL DEFAULT 1,
            seq INTEGER NOT NULL DEFAULT 0,
            log_bytes INTEGER NOT NULL DEFAULT 0
        )""",
        """CREATE TABLE players (
            table_id TEXT NOT NULL REFERENCES tables,
            id INTEGER NOT NULL,  -- the seq of the event that seated them
            name TEXT NOT NULL,
            is_gm INTEGER NOT NULL,
            token_hash BLOB NOT NULL UNIQUE,
            sheet TEXT,
            purse TEXT,
            rerollable INTEGER,  -- the seq of their latest roll, while they may still re-roll it
            PRIMARY KEY (table_id, id)
        )""",
        """CREATE TABLE events (
            table_id TEXT NOT NULL REFERENCES tables,
            seq INTEGER NOT NULL,
            public TEXT NOT NULL,  -- the event as everyone sees it
            secret TEXT,  -- the event as the GM sees it, where that differs
            reveals INTEGER,
            PRIMARY KEY (table_id, seq)
        )""",
        "CREATE UNIQUE INDEX revealed ON events (table_id, reveals) WHERE reveals IS NOT NULL",
        """CREATE TRIGGER events_never_change BEFORE UPDATE ON events
            BEGIN SELECT RAISE(ABORT, 'the log only grows'); END""",
        # The GM's seat is the last to go, and only when the whole table is deleted.
        """CREATE TRIGGER events_never_leave BEFORE DELETE ON events
            WHEN EXISTS (SELECT 1 FROM players WHERE table_id = OLD.table_id)
            BEGIN SELECT RAISE(ABORT, 'the log only grows'); END""",
        """CREATE TABLE keys (
            table_id TEXT NOT NULL REFERENCES tables,
            player INTEGER NOT NULL,
            key TEXT NOT NULL,
            request_hash BLOB NOT NULL,
            seq INTEGER NOT NULL,
            PRIMARY KEY (table_id, player, key)
        ) WITHOUT ROWID""",
        """CREATE TABLE challenges (
            table_id TEXT NOT NULL REFERENCES tables,
            id INTEGER NOT NULL,  -- the seq of the event that opened it
            state TEXT NOT NULL,
            PRIMARY KEY (table_id, id)
        )""",
    ),
    (
        "ALTER TABLE tables ADD initiative TEXT",
        "ALTER TABLE tables ADD dealt TEXT",
        """CREATE TABLE games (
            table_id TEXT PRIMARY KEY REFERENCES tables,
            since INTEGER NOT NULL,  -- the seq of the event that brought it
            hash BLOB NOT NULL,
            file TEXT NOT NULL
        )""",
        # The one player who sees the secret as the GM does.
        "ALTER TABLE events ADD confidant INTEGER",
        """CREATE TABLE counted (
            table_id TEXT NOT NULL REFERENCES tables,
            seq INTEGER NOT NULL,  -- a roll that counts toward a challenge on the table
            challenge INTEGER NOT NULL,
            player INTEGER NOT NULL,
            name TEXT NOT NULL,
            round INTEGER NOT NULL,  -- the challenge's own
            gain INTEGER NOT NULL,
            PRIMARY KEY (table_id, seq)
        ) WITHOUT ROWID""",
        "CREATE INDEX counted_toward ON counted (table_id, challenge, round)",
        """INSERT INTO counted
            SELECT events.table_id, seq, challenges.id, json_extract(public, '$.player'),
                json_extract(public, '$.by'), json_extract(public, '$.challenge.round'),
                coalesce(json_extract(public, '$.challenge.gain'), 0)
            FROM events JOIN challenges
                ON challenges.table_id = events.table_id AND id = json_extract(public, '$.challenge.id')
            WHERE json_extract(public, '$.challenge.gain') IS NOT NULL
                OR json_extract(public, '$.challenge.outcome') IS NOT NULL""",
        # What a re-roll replaced, and a tie that its player has rolled again, no longer counts.
        """DELETE FROM counted WHERE (table_id, seq) IN (
            SELECT table_id, json_extract(public, '$.rerolls')
            FROM events JOIN counted USING (table_id, seq))""",
        """DELETE FROM counted WHERE (table_id, seq) IN (
            SELECT table_id, earlier.seq
            FROM counted AS earlier JOIN counted AS later USING (table_id, challenge, player)
            WHERE later.seq > earlier.seq AND (table_id, challenge) IN (
                SELECT table_id, id FROM challenges WHERE json_extract(state, '$.kind') = 'opposed'))""",
        # A purse was one game's. A character that is put away comes back with the Fortune that it had.
        """UPDATE players SET purse = json_object('hellcrashers', json_object(
            'fortune', json_object(
                'left', json_extract(purse, '$.fortune'),
                'full', coalesce(json_extract(sheet, '$.hellcrashers.qualities.Luck'),
                    json_extract(purse, '$.fortune')),
                'starts', coalesce(json_extract(sheet, '$.hellcrashers.qualities.Luck'),
                    json_extract(purse, '$.fortune')),
                'spent_this_round', json_extract(purse, '$.spent_this_round')),
            'blessing', json_object('left', json_extract(purse, '$.blessing'), 'full', 1, 'starts', 1)))
            WHERE purse IS NOT NULL""",
    ),
    (
        # The ids of accounts, channels and servers are Discord's.
        "ALTER TABLE players ADD account INTEGER",
        "CREATE UNIQUE INDEX seated ON players (table_id, account) WHERE account IS NOT NULL",
        """CREATE TABLE channels (
            id INTEGER PRIMARY KEY,
            table_id TEXT NOT NULL UNIQUE REFERENCES tables,
            posted INTEGER NOT NULL  -- the seq of the last event that it has been told
        )""",
        "CREATE TABLE servers (id INTEGER PRIMARY KEY, dialect TEXT, game TEXT)",
        """CREATE TABLE saved (
            account INTEGER NOT NULL,
            folded TEXT NOT NULL,  -- the name, in one case
            name TEXT NOT NULL,
            text TEXT NOT NULL,
            dialect TEXT,
            PRIMARY KEY (account, folded)
        ) WITHOUT ROWID""",
        "CREATE TABLE buttons (id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, request TEXT NOT NULL)",
    ),
    (
        "ALTER TABLE games RENAME TO copies",
        """CREATE TABLE games (
            table_id TEXT PRIMARY KEY REFERENCES tables,
            since INTEGER NOT NULL,  -- the seq of the event that brought it
            shipped TEXT,  -- the name of a shipped game
            file TEXT  -- or else the text of the GM's own
        )""",
        "INSERT INTO games SELECT table_id, since, shipped_name(file), file FROM copies",
        "UPDATE games SET file = NULL WHERE shipped IS NOT NULL",
        "DROP TABLE copies",
        # Those above the turn had acted, and so had everyone if the last had left on their own turn.
        """UPDATE tables SET initiative = json_set(json_remove(initiative, '$.is_last'), '$.acted', json((
            SELECT json_group_array(json_extract(value, '$.name')) FROM json_each(initiative, '$.entries')
            WHERE json_extract(initiative, '$.is_last') OR key < (
                SELECT key FROM json_each(initiative, '$.entries')
                WHERE json_extract(value, '$.name') = json_extract(initiative, '$.turn')))))
            WHERE initiative IS NOT NULL""",
    ),
)
