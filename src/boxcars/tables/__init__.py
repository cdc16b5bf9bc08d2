"""Shared tables: a group's seats, log, sheets and challenges, kept in SQLite.

A way in, the web server or the bot, holds one `host.Host`. It sends the host a command, such as `rolls.Roll`,
and gets one of the `events` back.
"""
