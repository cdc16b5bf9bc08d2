"""Shared tables: a group's seats, log, sheets and challenges, kept in SQLite.

A way in, the web server or the bot, holds one `host.Host`. It sends the host one of the `commands`, and gets
one of the `events` back. `host._DEEDS` names the function that does each command, such as `rolls.roll`.
"""
