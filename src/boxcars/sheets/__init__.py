"""Character sheets, as the `[sheet]` section of a game file lays them out.

This package turns a tap into the call of a game roll, and keeps count of what that costs.
It throws no dice and stores nothing.
"""
