"""Several tallies of one roll: a grid for each pair of them, and a chart of each alone."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from boxcars.explain.values import Single
from boxcars.render.figures import percent
from boxcars.render.measures import capital, is_number, spoken, tally_names
from boxcars.render.odds_view import Entry, marginal, usual_values
from boxcars.render.page.parts import (
    EXACTLY,
    MOST_ROWS,
    TAIL,
    Cell,
    Detail,
    Panel,
    Panels,
    Point,
    Series,
    chart,
    edge,
    grid,
    table,
)

_MOST_PAIRS = 10
_WIDEST_GRID = 40


def lay_out_joint(entry: Entry) -> Panels:
    labels = tally_names(entry.now)
    if entry.before and entry.before.labels != entry.now.labels:
        entry = entry._replace(before=None)
    places = range(len(labels))
    varied = [place for place in places if len(_usual(entry, place)) > 1]
    pairs = list(combinations(varied, 2))[:_MOST_PAIRS]
    whole = _cells(entry, places)
    likeliest = sorted(entry.now.chances, key=lambda chance: -chance.p)[:MOST_ROWS]
    rows = (
        [*map(spoken, values), whole[values]] for each in likeliest if isinstance(values := each.value, tuple)
    )
    unlisted = len(entry.now.chances) - len(likeliest)
    listed = table("Each result, likeliest first", [*map(capital, labels), "Chance"], rows, unlisted)
    listed["usual"] = 0, sum(each.p >= TAIL for each in likeliest) or len(likeliest)
    grids = [panel for pair in pairs for panel in _pair(entry, *pair)]
    return Panels([*grids, *(_alone(entry, place) for place in places)], [listed])


def _cells(entry: Entry, places: Sequence[int]) -> dict[tuple[Single, ...], Cell]:
    now, before = marginal(entry.now, places), marginal(entry.before or entry.now, places)
    texts = {key: (percent(now.get(key, 0), 1), percent(before.get(key, 0), 1)) for key in now | before}
    return {key: pair[0] if pair[0] == pair[1] else pair for key, pair in texts.items()}


def _usual(entry: Entry, place: int) -> list[Single]:
    return usual_values([each for each in (entry.now, entry.before) if each], place, TAIL)


def _pair(entry: Entry, first: int, second: int) -> Iterator[Panel]:
    down, across = _usual(entry, first), _usual(entry, second)
    if max(len(down), len(across)) > _WIDEST_GRID:
        return
    names = [tally_names(entry.now)[place] for place in (first, second)]
    chances, cells = marginal(entry.now, [first, second]), _cells(entry, [first, second])
    rows, columns = _cells(entry, [first]), _cells(entry, [second])
    pairs = [(y, x) for y in down for x in across]
    nothing = "–" if entry.now.unlisted or entry.now.sampled else "0%"

    def detail(y: Single, x: Single) -> Detail:
        one, other = f"{names[0]} {spoken(y)}", f"{names[1]} {spoken(x)}"
        figures = [
            ("Both", cells.get((y, x), nothing)),
            (capital(one), rows[y,]),
            (capital(other), columns[x,]),
        ]
        return {"text": f"{one}, {other}", "reading": None, "figures": figures}

    yield {
        "name": capital(" and ".join(names)),
        "grid": grid(
            f"Chance of each pair of {' and '.join(names)}",
            edge(capital(names[0]), down),
            edge(capital(names[1]), across),
            [chances.get(pair, 0) / max(chances.values()) for pair in pairs],
            [cells.get(pair, nothing) for pair in pairs],
        ),
        "details": [detail(*pair) for pair in pairs],
    }


def _alone(entry: Entry, place: int) -> Panel:
    name, values = capital(tally_names(entry.now)[place]), _usual(entry, place)
    series = [
        Series(side, [Point(value, p, percent(p, 1)) for value in values if (p := chances.get((value,)))])
        for side, summary in (("edited", entry.now), ("shipped", entry.before))
        if summary and (chances := marginal(summary, [place]))
    ]
    words = [value for value in values if not is_number(value)]
    return {"name": name, "chart": chart(series, name, EXACTLY, as_bars=True, order=words)}
