"""Short texts that stand for a great deal get an answer, or are refused before anything is built."""

import pytest

import boxcars

ASKS = [boxcars.roll, boxcars.odds, lambda text: boxcars.simulate(text, 10)]


def chain(first, link, length, body="@"):
    """Each name is `link`, with the name before it in place of @."""
    names = ", ".join(f"a{n + 1} = {link.replace('@', f'a{n}')}" for n in range(length))
    return f"let a0 = {first}, {names} in {body.replace('@', f'a{length}')}"


@pytest.mark.parametrize("ask", ASKS)
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (chain("pool(1d6, 1d6)", "pool(@, @)", 19), "100,000 dice"),
        (chain("(1d2 - 1)d6!", "pool(@, @)", 30), "100,000 dice"),
        (chain("2d6", "pool(@, @)", 14, "+".join(["(@ kh1)"] * 500)), "500,000 dice"),
        (chain("1d2", "anew(@) + anew(@)", 40), "Written out in full"),
        (chain("1d2", "if 1d2 = 1 then anew(@) else anew(@)", 40), "Written out in full"),
        (chain("1d2", "@+1", 600), "chain of names"),
        ("4d6" + "k3" * 4000, "400 deep"),
        ("(" * 10 + "4d6" + ("k3" * 300 + ")") * 10, "chain of names and modifiers"),
    ],
    ids=lambda value: value[:24],
)
def test_what_is_too_large_is_refused_by_its_size(text, cause, ask):
    with pytest.raises(boxcars.BoxcarsError, match=cause):
        ask(text)


@pytest.mark.parametrize(
    ("text", "value"),
    [(chain("1d1", "@ + 1", 250), 251), ("4d1" + "k3" * 250, 3), (chain("4d1", "@ k3", 250), 3)],
    ids=["sums", "keeps", "named keeps"],
)
def test_a_long_chain_is_answered(text, value):
    assert str(value) in str(boxcars.roll(text))
    assert [boxcars.roll(text).value, boxcars.odds(text).mean, boxcars.simulate(text, 10).mean] == [value] * 3


def test_a_look_that_doubles_through_names_keeps_to_the_budget():
    with pytest.raises(boxcars.OverBudget):
        boxcars.odds(chain("3d6", "@ without @", 25))
