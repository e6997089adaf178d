"""The inspector shows what the network was given, and a player's screen shows nothing that is hidden."""

import itertools
import random

import pytest
from big2.gui.drawing import theme
from big2.gui.drawing.cell_grid import arrange
from big2.gui.drawing.inspector import WIDTH, cell_colour
from big2.gui.modes import live
from big2.gui.processes import thinking
from pygame import FRect

from big2 import Game
from big2.agents import adapter_2018
from big2.agents.networks.network import Network
from big2.observations import CLASSIC, COMPACT, MOVES

from support.gui_driver import playing, watching


def values_on_screen(user, layout):
    """As hovering over each cell tells them."""
    tips = {spot.name: spot.tip for spot in user.screen.canvas.hotspots}
    texts = [tips[f"{layout.name}[{index}]"]() for index in range(layout.size)]
    assert all(text.startswith(f"[{index}]") for index, text in enumerate(texts))
    return [int(text.splitlines()[-1].replace(",", "").split()[1]) for text in texts]


def corner_colour(user, name):
    place = user.screen.canvas.to_pixels(user.spot(name).area)
    return tuple(user.surface.get_at(place.topleft))[:3]


def test_the_cells_are_what_the_network_was_given_when_it_chose(tmp_path, monkeypatch):
    calls, choices, forward, choose = [], {}, Network.forward, thinking.choose

    def spy_on_network(network, inputs):
        calls.append((inputs, outputs := forward(network, inputs)))
        return outputs

    def spy_on_choice(name, view):
        calls.clear()
        move = choose(name, view)
        choices[len(view.plays)] = list(calls)
        return move

    monkeypatch.setattr(Network, "forward", spy_on_network)
    monkeypatch.setattr(thinking, "choose", spy_on_choice)
    user = watching(tmp_path, "champion")
    user.press("space")
    checked = 0
    for turn in range(1, 13):
        seat, moves = user.session.position.to_move, user.session.position.game.legal_moves()
        user.press("right")
        for given, outputs in choices[turn]:  # none if the move was forced
            user.press(str(seat))
            user.wait(0)
            page = user.session.page()
            assert values_on_screen(user, COMPACT) == given.states[0].tolist()
            assert values_on_screen(user, MOVES) == given.moves[moves.index(page.played)].tolist()
            chances = outputs.log_probabilities.exp()[page.ranking].tolist()
            assert page.reading.inspection.probabilities[page.ranking].tolist() == chances
            assert (page.reading.best, chances[1:]) == (page.played, sorted(chances[1:], reverse=True))
            assert not page.reading.borrowed
            user.press("down")
            assert values_on_screen(user, MOVES) == given.moves[page.ranking[1]].tolist()
            user.press("i")
            checked += 1
    assert checked >= 4


def test_a_2018_agent_shows_its_412_inputs(tmp_path, reference):
    user = watching(tmp_path, f"2018:{reference / 'modelParameters136500'}")
    user.press("space", "right", "right", "i")
    user.wait(0)
    given = adapter_2018.faulty_inputs(user.session.position.game.view()._views)[0]
    assert values_on_screen(user, CLASSIC) == given.tolist()
    assert user.spot("moves").area.height > 100


def test_cells_are_painted_by_value_and_changes_stand_out(tmp_path):
    user = playing(tmp_path)
    user.press("i")
    user.wait(0)
    before = user.session.view.observe("compact")
    user.press("tab", "enter")
    user.wait_for_turn()
    user.wait(0)
    after = user.session.view.observe("compact")
    assert user.session.page().reading.borrowed
    for cell, old, new in zip(arrange(COMPACT, "DCHS", WIDTH).cells, before, after.tolist(), strict=True):
        expected = theme.GOLD if old and not new else cell_colour(cell, new, changed=old != new)
        assert corner_colour(user, f"compact[{cell.index}]") == expected
    assert user.hover("compact[3]") == "[3]  hand › cards › 3♠\nthis seat holds the card\nvalue 0, was 1"


def test_the_features_follow_the_selection_or_a_click_on_a_move(tmp_path):
    user = playing(tmp_path)
    user.press("i")
    view = user.session.view
    rows = dict(zip(map(str, view.legal_moves()), view.move_features().tolist(), strict=True))
    user.click("QH")
    assert values_on_screen(user, MOVES) == rows["QH"]
    listed = [spot.name for spot in user.screen.canvas.hotspots if spot.name.startswith("move ")]
    other = next(name for name in listed if name != "move QH")
    user.click(other)
    assert values_on_screen(user, MOVES) == rows[other.removeprefix("move ")]


@pytest.mark.parametrize("layout", [COMPACT, MOVES, CLASSIC], ids=lambda layout: layout.name)
def test_every_cell_has_a_place_of_its_own(layout):
    grid = arrange(layout, "DCHS", WIDTH - 20)
    areas = [cell.area for cell in grid.cells]
    assert [cell.index for cell in grid.cells] == list(range(layout.size))
    assert FRect(0, 0, WIDTH - 20, grid.height).contains(areas[0].unionall(areas))
    assert all(area.collidelistall(areas) == [index] for index, area in enumerate(areas))


@pytest.mark.parametrize("size", [(1280, 720), (3840, 2160), (900, 1400)])
def test_everything_that_can_be_clicked_is_in_the_window(tmp_path, size):
    user = playing(tmp_path, rules="standard", seed=329, size=size)  # 13 cards and 29 legal moves
    user.press("i")
    user.wait(0)
    canvas = user.screen.canvas
    assert all(canvas.area.inflate(1, 1).contains(spot.area) for spot in canvas.hotspots)
    assert sum(spot.name.startswith("move ") for spot in canvas.hotspots) >= 8
    user.click("3S")
    assert user.session.selected == {"3S"}


def frames_of(folder, monkeypatch, deal, last_key=None):
    """Each frame of one round, cards in flight too, with the player trying all that could leak."""
    game = Game.from_deal(deal)
    game.seed = 7
    monkeypatch.setattr(live, "Game", lambda *_: game)
    user = playing(folder, "python:gui_scripted_bot:Bot")
    for key in ["i", "h", "1", "2", "3", "f", "t", "escape", "p", None, "1", None, "f", None, last_key]:
        if key:
            user.press(key)
        for seconds in (0.1, 0.1, 0.8) if key is None else (0.1,):
            user.wait(seconds)
            yield user.pixels(), [spot.tip() for spot in user.screen.canvas.hotspots if spot.tip]
    assert user.moves[:5] == ["3D", "pass", "9D", "KH", "AH"]


def test_reshuffling_the_hidden_cards_changes_no_pixel(tmp_path, monkeypatch):
    script = "class Bot:\n    def choose(self, view):\n        return ['', '9D', 'KH', 'AH'][view.seat]\n"
    (tmp_path / "gui_scripted_bot.py").write_text(script)
    monkeypatch.syspath_prepend(tmp_path)
    deal = [hand.split() for hand in Game(7).deal]
    played = {"3D", "9D", "KH", "AH"}
    hidden = [card for card in itertools.chain(*deal[1:]) if card not in played]
    swap = dict(zip(hidden, random.Random(0).sample(hidden, len(hidden)), strict=True))
    reshuffled = [[swap.get(card, card) for card in hand] for hand in deal]

    first = list(frames_of(tmp_path, monkeypatch, deal, "v"))
    same = [
        one == other
        for one, other in zip(frames_of(tmp_path, monkeypatch, reshuffled, "v"), first, strict=True)
    ]
    assert all(same[:-1])
    assert not same[-1], "once the hands are revealed, the two screens must differ"
