"""The inspector shows what the network was given, and a player's screen shows nothing that is hidden."""

import importlib
import itertools
import random
import re

import pytest
from big2.gui.drawing import shapes, theme
from big2.gui.drawing.cell_grid import arrange
from big2.gui.drawing.inspector import cell_colour
from big2.gui.model import cell_words, series
from big2.gui.model.words import with_signs
from pygame import FRect

from big2 import Game
from big2.agents import adapter_2018
from big2.agents.networks.agent_file import Description, save_weights
from big2.agents.networks.architecture import Architecture
from big2.observations import CLASSIC, EXTENDED, LAYOUTS, MOVES
from big2.rules import load_rules

TALL = (1024, 2600)  # so that no cell is scrolled away
NARROWEST = 458


def tips_of(user, layout):
    """From the top of the inspector's inputs to their end, where it is left."""
    tips, scrolling, offset = {}, user.mode.inspector.scrolling, None
    user.scroll("inputs", -100)
    while offset != scrolling.offset:
        tips |= {spot.name: spot.tip for spot in user.screen.canvas.hotspots}
        offset = scrolling.offset
        user.press("page down")
    return [tips[f"{layout.name}[{index}]"]() for index in range(layout.size)]


def values_on_screen(user, layout):
    """As hovering over each cell tells them."""
    return [int(re.search(r"\nvalue (\d+)", text)[1]) for text in tips_of(user, layout)]


def corner_colour(user, name):
    place = user.screen.canvas.to_pixels(user.spot(name).area)
    return tuple(user.surface.get_at(place.topleft))[:3]


def test_the_cells_are_what_the_seat_was_given_when_it_chose(launch):
    user = launch("watch --seed 7")
    user.press("space")
    for _ in range(3):
        view = user.mode.position.view
        user.press("right", str(view.seat))
        user.wait(0)
        page, moves, features = user.mode.page(), view.legal_moves(), view.move_features().tolist()
        layout = page.reading.inspection.layout
        assert values_on_screen(user, layout) == view.observe(layout.name).tolist()
        assert values_on_screen(user, MOVES) == features[moves.index(page.played)]
        assert (page.reading.best, page.reading.borrowed) == (page.played, False)
        user.press("down")
        assert values_on_screen(user, MOVES) == features[page.reading.ranking[1]]


def test_a_2018_agent_shows_its_412_inputs(launch, reference):
    user = launch("watch --seed 7", f"2018:{reference / 'modelParameters136500'}")
    user.press("space", "right", "right", "i")
    user.wait(0)
    given = adapter_2018.faulty_inputs(user.mode.position.view._views)[0]
    assert values_on_screen(user, CLASSIC) == given.tolist()


def test_cells_are_painted_by_value_changes_stand_out_and_the_words_are_a_players(launch):
    user = launch("play --against greedy --seed 7 --inspector", size=TALL)
    user.wait(0)
    layout = user.mode.page().reading.inspection.layout
    before = user.mode.handling.view.observe(layout.name)
    user.press("tab", "enter")
    user.wait_for_turn()
    user.wait(0)
    after = user.mode.handling.view.observe(layout.name)
    assert user.mode.page().reading.borrowed
    for cell, old, new in zip(arrange(layout, "DCHS", NARROWEST).cells, before, after.tolist(), strict=True):
        expected = theme.GOLD if old and not new else cell_colour(cell, new, changed=old != new)
        assert corner_colour(user, f"{layout.name}[{cell.index}]") == expected
    assert (
        user.hover(f"{layout.name}[3]") == "[3]  hand › cards › 3♠\nThis seat holds the card.\nvalue 0, was 1"
    )
    (rank,) = (tip for tip in tips_of(user, layout) if "opponents › Kit › last rank" in tip)
    assert f"stands for the rank {user.moves[2][:-1]}," in rank
    assert any("how easily a play could be beaten" in tip for tip in tips_of(user, MOVES))
    assert user.mode.game.marks == {"inspector"}


def test_the_features_and_the_plans_follow_the_selection_or_a_click_on_a_move(launch):
    user = launch("play --against greedy --seed 7")
    user.session.coach.process.held = False
    user.press("i")
    view = user.mode.handling.view
    rows = dict(zip(map(str, view.legal_moves()), view.move_features().tolist(), strict=True))
    user.click("QH")
    user.wait(0)
    assert values_on_screen(user, MOVES) == rows["QH"]
    plans = user.mode.plans(user.mode.page(), view.move("QH"))
    assert [len(plan) for plan in plans.values()] == MOVES.named(view.move_features())["plans"]["plays"][
        9
    ].sum(1).tolist()
    other = next(name for name in user.spots() if name.startswith("move ") and name != "move QH")
    user.click(other)
    assert values_on_screen(user, MOVES) == rows[other.removeprefix("move ")]


@pytest.mark.parametrize("layout", [*LAYOUTS.values(), MOVES], ids=lambda layout: layout.name)
def test_every_cell_has_a_place_of_its_own_and_room_for_its_label(layout):
    grid = arrange(layout, "DCHS", NARROWEST, cell_words.seat_words(("You", "Kit", "Sam"), 0))
    areas = [cell.area for cell in grid.cells]
    assert [cell.index for cell in grid.cells] == list(range(layout.size))
    assert FRect(0, 0, NARROWEST, grid.height).contains(areas[0].unionall(areas))
    assert all(area.collidelistall(areas) == [index] for index, area in enumerate(areas))
    texts = [(cell.text(cell.span.field.high), cell.area.width) for cell in grid.cells]
    assert all(shapes.width_of(text, 11, "plain") <= width for text, width in texts)


@pytest.mark.parametrize("size", [(1024, 700), (1920, 1080), (900, 1400)])
def test_no_button_is_covered_or_outside_the_window(launch, size):
    user = launch(
        "play --against greedy --rules standard --seed 329 --inspector", size=size
    )  # 29 legal moves
    user.wait(1)
    canvas = user.screen.canvas
    for name in [control.label for control in user.mode.controls() if control.place != "keys only"]:
        area = next(spot.area for spot in canvas.hotspots if spot.name == name)
        assert canvas.area.contains(area)
        assert area.width > canvas.measure(name, 11)
        assert next(canvas.under(area.center)).name == name
    assert sum(name.startswith("move ") for name in user.spots()) == 10
    user.click("3S")
    assert user.mode.handling.hand.selected == {"3S"}


def frames_of(launch, monkeypatch, deal, last_key):
    """Each frame of one round, cards in flight too, with the player trying all that could leak."""
    game = Game.from_deal(deal)
    game.seed = 7
    monkeypatch.setattr(series, "Game", lambda *_: game)
    user = launch("play --against python:gui_scripted_bot:Bot")
    user.session.coach.process.held = False
    for key in ["c", "h", "i", "1", "f", "t", "escape", "p", None, "1", None, "f", None, last_key]:
        if key:
            user.press(key)
        for seconds in (0.1, 0.1, 0.8) if key is None else (0.1,):
            user.wait(seconds)
            yield user.pixels(), [spot.tip() for spot in user.screen.canvas.hotspots if spot.tip]
    assert user.moves[:5] == ["3D", "pass", "9D", "KH", "AH"]


def test_reshuffling_the_hidden_cards_changes_no_pixel(launch, tmp_path, monkeypatch):
    script = "class Bot:\n    def choose(self, view):\n        return ['', '9D', 'KH', 'AH'][view.seat]\n"
    (tmp_path / "gui_scripted_bot.py").write_text(script)
    monkeypatch.syspath_prepend(tmp_path)
    deal = [hand.split() for hand in Game(7).deal]
    played = {"3D", "9D", "KH", "AH"}
    hidden = [card for card in itertools.chain(*deal[1:]) if card not in played]
    swap = dict(zip(hidden, random.Random(0).sample(hidden, len(hidden)), strict=True))
    reshuffled = [[swap.get(card, card) for card in hand] for hand in deal]

    first = list(frames_of(launch, monkeypatch, deal, "v"))
    monkeypatch.setenv("BIG2_HOME", str(tmp_path / "another home"))
    second = frames_of(launch, monkeypatch, reshuffled, "v")
    same = [one == other for one, other in zip(second, first, strict=True)]
    assert all(same[:-1])
    assert not same[-1], "once the hands are revealed, the two screens must differ"


OWN_NETWORK = """
import torch
from big2.observations import MOVES

class Net(torch.nn.Module):
    observation, history_length = "extended", 4

    def __init__(self):
        super().__init__()
        self.score = torch.nn.Linear(MOVES.size, 2)

    def forward(self, inputs):
        return self.score(inputs.moves / 100).unbind(dim=1)
"""


def test_a_users_own_network_plays_and_shows_its_layout_and_its_turns(launch, tmp_path, monkeypatch):
    (tmp_path / "gui_own_net.py").write_text(OWN_NETWORK)
    monkeypatch.syspath_prepend(tmp_path)
    rules = {"base": "hong-kong", "players": 3}
    description = Description(rules=rules, architecture=Architecture(), network="Net", points_per_reward=1)
    save_weights(
        tmp_path / "own.safetensors", importlib.import_module("gui_own_net").Net().state_dict(), description
    )
    user = launch("watch --seed 7", f"python:gui_own_net:Net@{tmp_path / 'own.safetensors'}")
    user.press("space", "right", "i")
    user.wait(0)
    view, reading = user.mode.position.view, user.mode.page().reading
    assert (view.rules, reading.borrowed) == (load_rules(rules), False)
    assert values_on_screen(user, EXTENDED) == view.observe("extended").tolist()
    ((layout, turns),), (opening,) = reading.inspection.extras, view.plays
    seats = cell_words.seat_words(user.mode.names, view.seat)
    line = cell_words.lit_cells(layout, turns[-1], view.rules.suits, seats)
    assert (
        line == f"cards: {with_signs(str(opening.move))}  ·  seat: {user.mode.names[opening.seat]}  ·  lead"
    )
    assert any(name.startswith("The latest turns") for name in user.spots())
