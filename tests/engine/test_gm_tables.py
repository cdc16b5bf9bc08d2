"""Random tables as GMs keep them."""

from fractions import Fraction

import pytest

import boxcars

WEATHER = {"Clear": Fraction(60, 100), "Rain": Fraction(35, 100), "Storm": Fraction(5, 100)}


@pytest.fixture
def load(tmp_path):
    def saved(text, name="weather.txt", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return boxcars.load_game(tmp_path / name)

    return saved


def chances(game, text=None):
    odds = boxcars.odds(text or game.name, games=[game], exact=True)
    return {value: odds.fraction(value) for value in odds}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("weather.md", "# Sky\n\nRoll at dawn.\n\n| d100 | Sky |\n|:-:|---|\n"
         "| 01–60 | Clear |\n| 61-95 | Rain |\n| 96–00 | Storm |"),
        ("weather.md", "**d%** | Sky\n--|--\n1 - 60 | **Clear**\n"
         "61 to 95 | [Rain](rain.md)\n96+ | *Storm*\n\nBy the GM."),
        ("weather.md", "## Weather (d100)\n\n- 1-60: Clear\n- 61-95: Rain\n- 96-100: Storm\n"),
        ("weather.csv", "d100,Sky\r\n01-60,Clear\r\n61-95,Rain\r\n96-00,Storm\r\n"),
        ("Weather.CSV", '\ufeffsep=;\nThe weather;;\n;;\n;Roll;Sky\n'
         ';1-60;"Clear"\n;;\n;61-95;Rain\n;96-100;Storm\n'),
        ("weather.csv", "Sky,d100\nClear,01-60\nRain,61-95\nStorm,96-00"),
        ("weather.tsv", "1d100\tSky\n60 or less\tClear\n61—95\tRain\n96 or more\tStorm\n"),
        ("weather.txt", "100 Skies\n\n1-60. Clear\n61-95) Rain\n\n96-00 Storm\n"),
        ("weather.txt", "Roll a d20.\n1-12 - Clear\n13-19 - Rain\n20 - Storm"),
        ("weather.txt", "00-59 Clear\n60-94 Rain\n95-99 Storm"),
        ("weather", "20: Storm\n13-19: Rain\n1-12: Clear"),
        ("weather.csv", "d20,Sky,d20,Sky\n1-6,Clear,13-19,Rain\n7-12,Clear,20,Storm"),
        ("weather.csv", "From,To,Sky\n1,60,Clear\n61,95,Rain\n96,100,Storm"),
        ("weather.txt", "1-60\nClear\n61-95\nRain\n96-00\nStorm\n"),
        ("weather.txt", "d20 Sky d20 Sky\n1–6 Clear 13–19 Rain\n7–12 Clear 20 Storm"),
        ("weather.txt", "Sky (d20)\n1. Clear  7-12. Clear  15-19. Rain\n2-6. Clear  13-14. Rain  20. Storm"),
        ("weather.txt", "1-12 Clear\n13-19 Rain\n20 Storm\nRoll at dawn."),
        ("weather.md", "| 1d20+2 | Sky |\n|-|-|\n| 14 or less | Clear |\n| 15-21 | Rain |\n| 22+ | Storm |"),
        ("weather.csv", 'd20;Sky\n1, 3-13;Clear\n14-20;Rain\n2;Storm'),
    ],
)  # fmt: skip
def test_every_way_to_keep_a_table_gives_the_same_odds(load, name, text):
    assert chances(load(text, name), "weather") == WEATHER


def test_a_table_saved_as_utf_16_is_the_same_and_one_in_ansi_names_the_cause(load):
    text = "1–60\tClear\r\n61–95\tRain\r\n96–00\tStorm\r\n"
    assert chances(load(text, encoding="utf-16")) == WEATHER
    with pytest.raises(boxcars.BoxcarsError, match="not UTF-8"):
        load(text, encoding="cp1252")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2-6 low\n7 seven\n8-12 high", {"low": 15, "seven": 6, "high": 15}),
        ("2d6\n6- low\n7-9 middle\n10+ high", {"low": 15, "middle": 15, "high": 6}),
        ("11-16 one\n21-36 two\n41-66 three", {"one": 6, "two": 12, "three": 18}),
        ("d66 Thing\n11-13 one\n14-66 two", {"one": 3, "two": 33}),
        ("d4+d9,Thing\n2-3,low\n4-13,high", {"low": 3, "high": 33}),
        ("d12\n1-8 low\n9+ high", {"low": 24, "high": 12}),
        ("# Things\n1. one\n1. two\n1. three\n", {"one": 12, "two": 12, "three": 12}),
        ("1 - 3 wolves\n2 - a bear\nthat is hungry\n3 - {braces}",
         {"3 wolves": 12, "a bear that is hungry": 12, "(braces)": 12}),
    ],
)  # fmt: skip
def test_the_die_comes_from_the_header_or_the_rows(load, text, expected):
    assert chances(load(text)) == {row: Fraction(ways, 36) for row, ways in expected.items()}


def test_the_zero_of_a_d10_is_its_top(load):
    assert chances(load("1-8 low\n9 nine\n0 ten"))["ten"] == Fraction(1, 10)
    assert chances(load("d10\n1-7 low\n8-0 high"))["high"] == Fraction(3, 10)


@pytest.mark.parametrize(
    ("row", "faces", "said"),
    [
        ("2d6 wolves", [3, 4], "7 wolves"),
        ("1d4+1 goblins and D6 rats!", [2, 5], "3 goblins and 5 rats!"),
        ("1d6 × 1,000 gp", [3], "3000 gp"),
        ("D66 silver", [3, 4], "34 silver"),
        ("2W6 Wölfe", [3, 4], "7 Wölfe"),
        ("1d6x10gp and 1d4sp", [3, 2], "30gp and 2sp"),
        ("1d6 x 2.5 lb", [3], "3 x 2.5 lb"),
        ("1d6 - 1-in-6 are sick", [3], "3 - 1-in-6 are sick"),
        ("R2D2, on the 3rd day", [], "R2D2, on the 3rd day"),
    ],
)
def test_dice_in_a_row_are_rolled(load, row, faces, said):
    game = load(f"1. {row}\n2. nothing")
    assert boxcars.roll("weather", faces=[1, *faces], games=[game]).value == said


@pytest.mark.parametrize("after", ["", "\n\nBy the GM.", "\n\nAt night\n1. stars\n2. moon"])
@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("1. Sun\n2. Snow, and\n   then sun", ["Snow, and then sun", "Sun"]),
        ("1. Sun\nIt is hot.\n\n2. Snow\nIt is cold.", ["Snow It is cold.", "Sun It is hot."]),
    ],
)
def test_the_last_row_keeps_the_lines_that_it_wraps_on_to(load, text, rows, after):
    assert sorted(chances(load(text + after))) == rows


def test_numbers_that_only_look_like_a_second_column_stay_in_their_rows(load):
    assert list(chances(load("d2\n1 Gain 3 gold\n2 Gain 4 gold"))) == ["Gain 3 gold", "Gain 4 gold"]


@pytest.mark.parametrize("preamble", ["sep=;\n", "---\ntags:\n  - dm\n---\n"])
def test_what_a_program_puts_first_is_no_title(load, preamble):
    assert load(f"{preamble}1;Sun\n2;Rain").title == "weather"


def test_several_columns_are_one_result(load):
    game = load("d2,Sky,Wind\n1,Clear,Calm\n2,Rain,", "weather.csv")
    assert list(chances(game)) == ["Sky: Clear; Wind: Calm", "Sky: Rain"]


def test_the_first_table_is_the_main_roll_and_the_others_have_names(load):
    game = load("# Day\n\n1. sun\n2. cloud\n\n# At night (d4)\n\n1-3. stars\n4. fog\n", "d100 Wild Skies.md")
    assert chances(game, "wild-skies") == {"sun": 0.5, "cloud": 0.5}
    assert chances(game, "wild-skies.at_night") == {"stars": 0.75, "fog": 0.25}


def test_rows_past_the_die_are_for_modifiers(load):
    assert chances(load("d6\n1-5 calm\n6-8 wind\n9+ gale"), "weather +3")["gale"] == Fraction(1, 6)


def test_the_reading_tells_of_a_modifier_that_moves_the_row(load):
    games = [load("d6\n1-5 calm\n6+ wind")]
    assert boxcars.roll("weather +3", games=games).reading.endswith("the table, with a modifier of 3")
    assert boxcars.roll("weather", games=games).reading.endswith("a roll on the table")


def test_a_table_is_an_ordinary_game(load):
    game = load("1-60 Clear\n61-95 Rain\n96-00 Storm")
    assert chances(load(game.text, "copy.toml"), "weather") == WEATHER
    assert chances(boxcars.parse_game("Sky\n1-12 Clear\n13-19 Rain\n20 Storm"), "sky") == WEATHER


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("d20,Sky\n1-10,Clear\n12-20,Rain", 3, "gap before row 12-20: d20 can give 11"),
        ("d20,Sky\n1-10,Clear\n11-18,Rain", 3, "gap after row 11-18: d20 can give 19 to 20"),
        ("d6,Sky\n2-3,Clear\n4-6,Rain", 2, "gap before row 2-3"),
        ("11-16,a\n22-66,b", 2, "d66 can give 21"),
        ("Sky\n\n1-10,Clear\n10-20,Rain", 4, "row 10-20 overlaps row 1-10, in line 3"),
        ("1,Sun,3,Fog\n2,Rain,4,Snow", 1, "row 3 may stand beside row 1"),
        ("1-4,Clear\n5+,Rain", 1, "do not say which dice"),
        ("d20,Sky\n1,Clear\n05-Feb,Rain\n6-20,Fog", 3, "made a date"),
        ("d20,Sky\n05-Jan,Rain\n6,Clear\n7-20,Fog", 2, "made a date"),
        ("d4,Sky\n1-2,Clear\n3,\n4,Fog", 3, "row 3 has no result"),
        ("d4,Sky\n1,Clear\n4-2,Rain", 3, "runs downward"),
    ],
)
def test_a_mistake_is_refused_with_its_row(load, text, line, cause):
    with pytest.raises(boxcars.BoxcarsError, match=cause) as refusal:
        load(text, "weather.csv")
    assert refusal.value.line == line


def test_a_file_with_no_rows_says_so(load):
    with pytest.raises(boxcars.BoxcarsError, match="no table to roll on"):
        load("Clear\nRain\n", "weather.csv")
