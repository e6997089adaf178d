"""The list of the person's games, below their rating and their commonest mistakes."""

from functools import partial

from pygame import FRect

from big2.language import counted, listed, phrase, phrase_in

from ..model.library import TREND_GAMES, Entry
from ..model.scene import agent_title
from ..model.series import mark_titles
from ..model.standing import RATING_GAMES
from ..model.words import dotted, signed
from ..modes.my_games import MyGames
from . import theme
from .bars import draw_row_of_buttons
from .canvas import Canvas
from .mistakes import draw_habits
from .rating import draw_rating

_ROW, _TREND, _HABITS, _MOST_POINTS = 30, 250, 390, 300
# Each column's left edge, as a share of the width. The last entry closes the last column.
_COLUMNS = {
    phrase("Date"): 0.01,
    phrase("Rules"): 0.15,
    phrase("Opponents"): 0.4,
    phrase("Result"): 0.59,
    phrase("Lost to mistakes"): 0.69,
    phrase("Notes"): 0.83,
    "": 1,
}


def draw_my_games(canvas: Canvas, panel: FRect, games: MyGames) -> None:
    canvas.fill(panel, theme.PANEL)
    if not games.entries:
        text = phrase("No games yet. Every game that you play or enter is listed here, ready to be reviewed.")
        canvas.text(text, panel.center, 15, theme.MUTED, "center")
        return
    area = panel.inflate(-max(panel.width - 1200, 32), -20)
    graph = FRect(area.topleft, (area.width - _HABITS - 10, _TREND))
    canvas.box(graph, theme.BAR, 10)
    draw_row_of_buttons(canvas, FRect(graph.left + 14, graph.top + 10, 230, 24), games.graph_controls())
    room = FRect(graph.left + 14, graph.top + 42, graph.width - 28, graph.height - 50)
    if games.shows_rating:
        draw_rating(canvas, room, games.ratings)
    else:
        _draw_trend(canvas, room, *games.trend())
    title = phrase("Commonest mistakes in your latest {games} games", games=RATING_GAMES)
    draw_habits(canvas, FRect(graph.right + 10, area.top, _HABITS, _TREND), title, games.habits)
    for column, share in _COLUMNS.items():
        canvas.heading(column, (area.left + share * area.width, area.top + _TREND + 22))
    window = FRect(area.left, area.top + _TREND + 38, area.width + 10, area.height - _TREND - 38)
    games.scrolling.follow(games.cursor * _ROW, (games.cursor + 1) * _ROW)
    with canvas.scrolled("games", window, games.scrolling, len(games.entries) * _ROW) as top:
        first = int(games.scrolling.offset // _ROW)
        games.visible = range(first, min(first + int(window.height // _ROW) + 2, len(games.entries)))
        for index in games.visible:
            row = FRect(area.left, top + index * _ROW, area.width, _ROW - 2)
            hovered = canvas.hot(f"game {index}", row, partial(games.open, index))
            if hovered or index % 2 == 0:
                canvas.box(row, theme.HOVERED if hovered else theme.RAISED, 6)
            if index == games.cursor:
                canvas.box(row, theme.GOLD, 6, outline=1.5)
            _draw_entry(canvas, row, games.entries[index], games.rules_of(games.entries[index]))


def _draw_entry(canvas: Canvas, row: FRect, entry: Entry, rules: str) -> None:
    if entry.seat is None:
        result = phrase_in("result", "watched") if entry.opponents else ""
    elif entry.finished:
        points = "" if entry.score is None else signed(entry.score)
        result = (
            phrase("{points}  won", points=points) if entry.won else points or phrase_in("result", "lost")
        )
    else:
        result = phrase("unfinished")
    priced = (
        "" if entry.seat is None or not entry.finished else "…" if entry.lost is None else f"{entry.lost:.1f}"
    )
    cells = [
        (entry.date, theme.MUTED),
        (rules, theme.TEXT),
        (listed(dict.fromkeys(map(agent_title, entry.opponents))), theme.TEXT),
        (result, theme.score_colour(entry.score or 0)),
        (priced, theme.GOOD if entry.lost == 0 else theme.TEXT),
        (listed(mark_titles(entry.marks)), theme.GOLD),
    ]
    edges = [row.left + share * row.width for share in _COLUMNS.values()]
    for (text, colour), left, right in zip(cells, edges, edges[1:], strict=False):
        canvas.text(text, (left, row.centery), 13, colour, room=right - left - 10)


def _draw_trend(canvas: Canvas, area: FRect, rules: str, means: list[float]) -> None:
    title = canvas.heading(
        phrase("Points lost to mistakes per game: {rules}", rules=rules), (area.left, area.top + 10)
    )
    canvas.explain(
        title,
        phrase(
            "The mean of the latest {games} games under the rules of the chosen game; lower is "
            "better. A game with a note, such as a hint or an undo, is left out.",
            games=TREND_GAMES,
        ),
    )
    if len(means) < 2:
        text = phrase(
            "The trend appears after two games under these rules without hints, undo or revealed hands."
        )
        canvas.paragraph(text, (area.centerx, area.centery - 10), area.width - 120, 13, theme.MUTED, True)
        return
    summary = dotted(
        phrase("now {points:.1f}", points=means[-1]),
        counted("{count} game without help", "{count} games without help", len(means)),
    )
    canvas.text(summary, (area.right, area.top - 20), 13, theme.TEXT, "midright")
    plot, high = FRect(area.left + 36, area.top + 34, area.width - 44, area.height - 44), max(*means, 1)
    for level in (0, high):
        y = plot.bottom - level / high * plot.height
        canvas.fill(FRect(plot.left, y, plot.width, 1), theme.RULE)
        canvas.text(f"{level:.1f}", (plot.left - 8, y), 10, theme.MUTED, "midright")
    shown = [*range(0, len(means) - 1, -(-len(means) // _MOST_POINTS)), len(means) - 1]
    points = [
        (plot.left + index / shown[-1] * plot.width, plot.bottom - means[index] / high * plot.height)
        for index in shown
    ]
    canvas.line(points, theme.GOLD)
    canvas.dot(points[-1], 4, theme.GOLD)
