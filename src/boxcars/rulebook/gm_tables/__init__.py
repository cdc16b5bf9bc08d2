"""Random tables as a GM keeps them, in Markdown, CSV or numbered lines, made into an ordinary game file.

`lines` splits the text into cells, `tables` finds the tables and their dice, and `writing` gives the game
file.
"""
