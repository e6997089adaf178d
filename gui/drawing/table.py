"""The felt: four seats with their hands, the play to beat, and what to do next."""

from collections.abc import Callable, Hashable
from functools import partial

from big2.gui.drawing import shapes, theme
from big2.gui.drawing.canvas import Canvas, Point
from big2.gui.drawing.cards import card_area, draw_card
from big2.gui.drawing.corners import draw_recent_plays, draw_totals
from big2.gui.drawing.motion import Motion, Pose
from big2.gui.drawing.seating import arrange
from big2.gui.model.scene import Scene, Seat, Status
from big2.gui.model.words import sentence, signed
from pygame import FRect

_TONES = {"plain": theme.TEXT, "prompt": theme.GOLD, "good": theme.GOOD, "bad": theme.BAD}


def draw_table(
    canvas: Canvas,
    area: FRect,
    scene: Scene,
    motion: Motion | None = None,
    on_card: Callable[[str], object] | None = None,
) -> None:
    """Without `motion` every card is at rest. With `on_card`, the bottom hand can be clicked."""
    pixels = canvas.to_pixels(area)
    canvas.surface.blit(shapes.felt(pixels.size), pixels)
    places, pile, status, recent_plays = arrange(area)
    draw_recent_plays(canvas, area, scene, recent_plays)
    draw_totals(canvas, area, scene)
    _draw_caption(canvas, scene, pile)
    _draw_status(canvas, status, scene.status)
    for seat, place in zip(scene.seats, places, strict=True):
        _draw_plate(canvas, seat, place.plate)

    def put(key: Hashable, card: str | None, home: Pose, origin: Pose, delay: float = 0) -> Pose:
        pose = motion.place(key, home, origin, delay) if motion else home
        draw_card(canvas, card, pose, home.width)
        return pose

    for seat, place in zip(scene.seats, places, strict=True):
        for index, card in enumerate(seat.cards):
            rest = place.pose(index, len(seat.cards))
            home = rest._replace(y=rest.y - place.lift * (card in scene.selected))
            # A new deal flies out from the middle; a hand that is turned over stays where it is.
            origin = pile._replace(opacity=0) if motion and motion.dealing else home
            edges = card_area(put(card or (seat.number, index), card, home, origin, 0.025 * index))
            if card in scene.selected:
                canvas.box(edges.inflate(3, 3), theme.GOLD, home.width * 0.1, outline=3)
            if card and card == scene.cursor:
                canvas.text("▲", (edges.left + 16, place.plate.top - 7), 15, theme.GOLD, "center")
            if card and on_card and place is places[0]:
                canvas.hot(card, card_area(home).union(card_area(rest)), partial(on_card, card))
    hands = {seat.number: place.hand for seat, place in zip(scene.seats, places, strict=True)}
    for card, home, origin in _pile(scene, pile, hands):
        put(card, card, home, origin)


def _pile(scene: Scene, pile: Pose, hands: dict[int, Pose]) -> list[tuple[str, Pose, Pose]]:
    """The last two plays: each card, its home and its origin. One that is beaten or has won fades away."""
    cards = []
    for play in [play for play in scene.plays if play.move.cards][-2:]:
        for index, card in enumerate(play.move.cards):
            home = pile._replace(x=pile.x + (index - (len(play.move.cards) - 1) / 2) * pile.width * 0.6)
            if play == scene.to_beat:
                cards.append((card, home, hands[play.seat]))
            else:
                cards.append((card, home._replace(opacity=0), home._replace(opacity=0)))
    return cards


def _draw_caption(canvas: Canvas, scene: Scene, pile: Pose) -> None:
    below = (pile.x, card_area(pile).bottom + 17)
    if scene.to_beat is None:
        canvas.box(card_area(pile), (255, 255, 255, 46), 8, outline=2)
        canvas.text(
            "2", (pile.x, pile.y), 44, theme.mix(theme.FELT_CENTRE, theme.TEXT, 0.18), "center", "serif"
        )
        canvas.text("Nothing to beat", below, 14, theme.ON_FELT, "center")
        return
    name = scene.names[scene.to_beat.seat]
    caption = f"{sentence(scene.to_beat.move.kind)} by {'you' if name == 'You' else name}"
    canvas.text(caption, below, 14, theme.TEXT, "center", "bold")


def _draw_status(canvas: Canvas, area: FRect, status: Status) -> None:
    if status.tone == "result":
        banner = FRect(0, 0, canvas.measure(status.text, 20, "serif") + 56, 40)
        banner.center = area.center
        canvas.box(banner, theme.GOLD, 20)
        canvas.text(status.text, area.center, 20, theme.INK, "center", "serif")
        return
    room = area.width - 24
    size = 15 if "\n" not in status.text and canvas.measure(status.text, 15) + 8 <= room else 13
    width = min(canvas.measure(status.text, size) + 8, room)
    words = FRect(0, 0, width, canvas.paragraph_height(status.text, width, size))
    words.center = area.center
    canvas.box(words.inflate(24, 13), theme.SHADE, 16)
    canvas.paragraph(status.text, words.midtop, width, size, _TONES[status.tone], centred=True)


def _draw_plate(canvas: Canvas, seat: Seat, plate: FRect) -> None:
    highlighted = seat.on_turn or (seat.score or 0) > 0
    if highlighted:
        canvas.box(plate.inflate(20, 20), (*theme.GOLD, 150), 31, blur=16)
    canvas.box(plate, (12, 34, 32), 21)
    canvas.box(plate, theme.GOLD if highlighted else (255, 255, 255, 36), 21, outline=2 if highlighted else 1)
    badge = (plate.left + 21, plate.centery)
    canvas.dot(badge, 15, theme.SEAT_COLOURS[seat.number])
    canvas.text(str(len(seat.cards)), badge, 15, theme.INK, "center", "bold")
    canvas.hot(
        seat.name,
        plate,
        tip=lambda: f"Seat {seat.number}: {seat.player or seat.name}\nCards left: {len(seat.cards)}",
    )
    left = plate.left + 44
    canvas.text(seat.name, (left, plate.centery - 8 * bool(seat.player)), 14, style="bold")
    if seat.player:
        canvas.text(seat.player, (left, plate.centery + 9), 11, theme.ON_FELT, room=plate.right - left - 12)
    tag = (plate.right - 14, plate.centery - 8 * bool(seat.player))
    if seat.score is not None:
        canvas.text(signed(seat.score), tag, 15, theme.score_colour(seat.score), "midright", "bold")
    elif seat.passed:
        _draw_tag(canvas, "PASS", tag)


def _draw_tag(canvas: Canvas, text: str, midright: Point) -> None:
    tag = FRect(midright[0] - 48, midright[1] - 8, 48, 16)
    canvas.box(tag, (214, 222, 222), 8)
    canvas.text(text, tag.center, 11, theme.INK, "center", "bold")
