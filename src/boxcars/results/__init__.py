"""What the library hands to its user: `Roll`, `Odds` and the rest, each of which can print itself."""
