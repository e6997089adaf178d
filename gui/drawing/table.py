"""The felt: the seats with their hands, the play to beat, and what to do next."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import TYPE_CHECKING

from pygame import FRect

from big2.language import counted, phrase, phrase_in, translate
from big2.rules.wording import KIND_NAMES

from ..model.scene import Hint, Scene, ShownSeat, Spare, Status
from ..model.scrolling import Scrolling
from ..model.words import YOU, lines, sentence, signed
from . import theme
from .canvas import Canvas, Point
from .cards import card_area, draw_card, draw_tiles, tiles_height
from .motion import Motion, Pose
from .notes import draw_history
from .seating import Place, arrange

if TYPE_CHECKING:  # an environment that renders needs none of the modes
    from ..modes.picking import Picking


def draw_table(
    canvas: Canvas,
    area: FRect,
    scene: Scene,
    history: Scrolling | None,
    motion: Motion | None = None,
    handling: "Picking | None" = None,
    on_plate: Callable[[int], object] | None = None,
) -> None:
    """With `history`, the moves so far are listed in a corner. Without `motion` every card is at rest."""
    canvas.felt(area)
    if handling:
        canvas.hot("felt", area, handling.clear_selection)
    seating = arrange(area, scene, history is not None)
    if history:
        canvas.box(seating.corner, (4, 24, 20, 130), 10)
        draw_history(canvas, seating.corner.inflate(-12, -10), scene, history)
    _draw_caption(canvas, scene, seating.pile)
    if scene.spare:  # so three play, and nobody sits at the top
        _draw_spare(canvas, scene.spare, scene.names[scene.spare.seat], seating.spare)

    def put(key: Hashable, card: str | None, home: Pose, origin: Pose, delay: float = 0) -> Pose:
        pose = motion.place(key, home, origin, delay) if motion else home
        draw_card(canvas, card, pose, home.width)
        return pose

    for seat, place in zip(scene.seats, seating.places, strict=True):
        draw_plate(canvas, seat, place.plate, scene, on_plate)
        for index, card in enumerate(seat.cards):
            rest = place.pose(index, len(seat.cards))
            home = rest._replace(y=rest.y - place.lift * (card in scene.selected))
            # A new deal flies out from the middle; a hand that is turned over stays where it is.
            origin = seating.pile._replace(opacity=0) if motion and motion.dealing else home
            edges = card_area(put(card or (seat.number, index), card, home, origin, 0.025 * index))
            if card in scene.selected:
                canvas.box(edges.inflate(3, 3), theme.GOLD, home.width * 0.1, outline=3)
            if card in scene.better:
                canvas.box(
                    FRect(edges.left + 2, card_area(rest).bottom + 4, place.step - 4, 6), theme.GOOD, 3
                )
            if card and card == scene.cursor:
                canvas.text("▲", (edges.left + 18, card_area(rest).bottom + 8), 14, theme.GOLD, "center")
            if card and handling and seat is scene.seats[0]:
                canvas.hot(
                    card,
                    card_area(home).union(card_area(rest)),
                    partial(handling.press_card, card),
                    drag=partial(_drag, handling, place, len(seat.cards)),
                    release=handling.hand.release,
                )
    hands = {seat.number: place.hand for seat, place in zip(scene.seats, seating.places, strict=True)}
    for card, home, origin in _pile(scene, seating.pile, hands):
        put(card, card, home, origin)
    latest = {play.seat: play.move.cards for play in scene.plays}
    for seat, place in zip(scene.seats, seating.places, strict=True):
        if len(seat.cards) == 1 and latest.get(seat.number) and not scene.over:
            _draw_call(canvas, card_area(place.hand), area)
    if scene.hint:
        _draw_hint(canvas, seating.hint, scene.hint)
    else:
        draw_status(canvas, seating.status, scene.status)


def _draw_spare(canvas: Canvas, spare: Spare, name: str, pose: Pose) -> None:
    draw_card(canvas, spare.card, pose._replace(opacity=0.4 if spare.played else 1), pose.width)
    if name is YOU:
        text = phrase("You took it, and have played it") if spare.played else phrase("You took it")
    else:
        text = phrase("{name} took it, and has played it") if spare.played else phrase("{name} took it")
        text = text.fill(name=name)
    left = card_area(pose).right + 10
    canvas.heading(phrase("Spare card"), (left, pose.y - 10), theme.ON_FELT)
    canvas.text(text, (left, pose.y + 9), 13)


def _draw_call(canvas: Canvas, card: FRect, felt: FRect) -> None:
    """A speech bubble beside a hand that has just come down to one card."""
    # Translators: what players in your region call out, such as 拉 or 报单.
    call = phrase_in("called out", "Last card!")
    bubble = FRect(0, 0, canvas.measure(call, 14, "bold") + 20, 28)
    bubble.midleft = (card.right + 10, card.top + 16)
    if bubble.right > felt.right:
        bubble.right = card.left - 10
    canvas.box(bubble, theme.PAPER, 14)
    canvas.text(call, bubble.center, 14, theme.CARD_BACK, "center", "bold")


def _drag(handling: "Picking", place: Place, count: int, point: Point) -> None:
    handling.hand.drag(place.index_at(point[0], count), lifted=point[1] < card_area(place.hand).top)


def _pile(scene: Scene, pile: Pose, hands: dict[int, Pose]) -> list[tuple[str, Pose, Pose]]:
    """The last two plays: each card, its home and its origin. One that is beaten or has won fades away."""
    cards = []
    for play in [play for play in scene.plays if play.move.cards][-2:]:
        for index, card in enumerate(play.move.cards):
            home = pile._replace(x=pile.x + (index - (len(play.move.cards) - 1) / 2) * pile.width * 0.5)
            if play == scene.to_beat:
                cards.append((card, home, hands[play.seat]))
            else:
                cards.append((card, home._replace(opacity=0), home._replace(opacity=0)))
    return cards


def _draw_caption(canvas: Canvas, scene: Scene, pile: Pose) -> None:
    below = (pile.x, card_area(pile).bottom + 16)
    if scene.to_beat is None:
        canvas.box(card_area(pile), (255, 255, 255, 46), 8, outline=2)
        faint = theme.mix(theme.FELT_CENTRE, theme.TEXT, 0.18)
        canvas.text("2", (pile.x, pile.y), 44, faint, "center", "serif")
        text = phrase("A dragon holds one card of every rank") if scene.over else phrase("Nothing to beat")
        canvas.text(text, below, 14, theme.ON_FELT, "center")
        return
    name, kind = scene.names[scene.to_beat.seat], KIND_NAMES[scene.to_beat.move.kind]
    caption = sentence(
        phrase("{kind} by you", kind=kind)
        if name is YOU
        else phrase("{kind} by {name}", kind=kind, name=name)
    )
    canvas.text(caption, below, 14, theme.TEXT, "center", "bold")


def draw_status(canvas: Canvas, area: FRect, status: Status) -> None:
    if status.tone == "result":
        banner = FRect(0, 0, min(canvas.measure(status.text, 19, "serif") + 56, area.width), 38)
        banner.center = (area.centerx, area.centery - 26 * bool(status.detail))
        canvas.box(banner, theme.GOLD, 19)
        canvas.text(status.text, banner.center, 19, theme.INK, "center", "serif", room=area.width - 20)
        if status.detail:
            _draw_pill(canvas, area.move(0, 14), status.detail, theme.TEXT)
        return
    _draw_pill(canvas, area, status.text, theme.TONES[status.tone])
    if status.detail:
        _draw_pill(canvas, area.move(0, -40), status.detail, theme.PAPER, (*theme.CARD_BACK, 235))


def _draw_pill(
    canvas: Canvas, area: FRect, text: str, ink: theme.Colour, fill: theme.Colour = theme.SHADE
) -> None:
    room, text = area.width - 24, translate(text)
    size = 15 if "\n" not in text and canvas.measure(text, 15) + 8 <= room else 13
    width = min(canvas.measure(text, size) + 8, room)
    words = FRect(0, 0, width, canvas.paragraph_height(text, width, size))
    words.center = area.center
    canvas.box(words.inflate(24, 13), fill, 16)
    canvas.paragraph(text, words.midtop, width, size, ink, centred=True)


def _draw_hint(canvas: Canvas, room: FRect, hint: Hint) -> None:
    plan, width = [move.cards for move in hint.plan], room.width - 28
    reason = canvas.paragraph_height(hint.reason, width, 13) + 5 if hint.reason else 0
    box = FRect(room.left, 0, room.width, 42 + reason + tiles_height(plan, width - 38))
    box.bottom = room.bottom
    canvas.box(box, (*theme.BAR, 240), 12)
    canvas.box(box, theme.GOOD, 12, outline=1)
    left, y = box.left + 14, box.top + 20
    canvas.heading(phrase("Hint"), (left, y), theme.GOOD)
    end, _ = draw_tiles(canvas, [hint.move.cards], (left + 44, y))
    canvas.text(
        phrase("Press Enter to play it") if hint.move.cards else phrase("Press P"), (end, y), 12, theme.MUTED
    )
    worth = phrase("expect {points} points", points=signed(hint.points, 1))
    canvas.explain(
        canvas.text(worth, (box.right - 14, y), 12, theme.MUTED, "midright"),
        phrase("Your average score for this game, if you make this move and play well afterwards."),
    )
    if hint.reason:
        canvas.paragraph(hint.reason, (left, y + 14), width, 13, theme.TEXT)
    if plan:
        canvas.heading(phrase("Then"), (left, y + 26 + reason), theme.MUTED)
        draw_tiles(canvas, plan, (left + 44, y + 26 + reason), box.right - 8)


def draw_plate(
    canvas: Canvas, seat: ShownSeat, plate: FRect, scene: Scene, choose: Callable[[int], object] | None
) -> None:
    last_card, highlighted = len(seat.cards) == 1 and not scene.over, seat.on_turn or seat.won
    edge = theme.GOLD if highlighted else theme.ALARM if last_card else None
    if edge:
        canvas.box(plate.inflate(20, 20), (*(theme.ALARM if last_card else edge), 170), 31, blur=16)
    canvas.box(plate, theme.CARD_BACK if last_card else (12, 34, 32), 21)
    canvas.box(plate, edge or (255, 255, 255, 36), 21, outline=2 if edge else 1)
    badge = (plate.left + 21, plate.centery)
    canvas.dot(badge, 15, theme.PAPER if last_card else theme.SEAT_COLOURS[seat.number])
    canvas.text(str(len(seat.cards)), badge, 15, theme.INK, "center", "bold")
    who = phrase("Seat {seat}: {name}", seat=seat.number, name=seat.player or seat.name)
    about: list[str] = [who, counted("{count} card left", "{count} cards left", len(seat.cards))]
    about += ["", scene.scoring] if seat.score is not None else []
    canvas.hot(
        f"seat {seat.number}", plate, choose and partial(choose, seat.number), tip=lambda: lines(*about)
    )
    left, below = plate.left + 44, phrase_in("name plate", "LAST CARD") if last_card else seat.player
    room, y = plate.right - left - 12, plate.centery - 8 * bool(below)
    tagged = seat.passed or seat.score is not None
    canvas.text(seat.name, (left, y), 14, style="bold", room=room - 44 * tagged)
    if below:
        ink, style = (theme.PAPER, "bold") if last_card else (theme.ON_FELT, "plain")
        canvas.text(below, (left, plate.centery + 9), 11, ink, style=style, room=room)
    if seat.score is not None:
        colour = theme.score_colour(seat.score)
        canvas.text(signed(seat.score), (plate.right - 14, y), 15, colour, "midright", "bold")
    elif seat.passed:
        tag = FRect(plate.right - 54, y - 8, 42, 16)
        canvas.box(tag, (214, 222, 222), 8)
        canvas.text(phrase_in("name plate", "PASS"), tag.center, 11, theme.INK, "center", "bold")
