"""One position as its player sees it, with every legal move and its price."""

from dataclasses import replace
from functools import partial

from big2.language import phrase, phrase_in
from big2.moves import Move
from big2.rules import Rules

from ..model import prompts
from ..model.controls import Control, shortcut
from ..model.position import Position
from ..model.scene import Scene, Status, scene_of, seat_names
from ..model.scrolling import Scrolling
from ..model.words import PERSON, dotted
from ..processes.consultation import Consultation
from .picking import Picking
from .session import Mode, Session


class Advising(Mode):
    """`played` is the move that was made there, if any. `names` are the seats', if they already have some."""

    mouse_tips = phrase("To ask about a move, click it in the list, or select its cards in your hand.")

    def __init__(
        self,
        session: Session,
        consultation: Consultation,
        played: Move | None = None,
        names: tuple[str, ...] = (),
    ) -> None:
        super().__init__(session)
        view, self.consultation, self.played = consultation.view, consultation, played
        self.title = dotted(phrase("Advice"), session.rules_title(view.rules))
        self.position = Position({view.seat: view})
        self.picking = Picking(session, view, view.hand, self.choose)
        self.list_scrolling, self.scrolling = Scrolling(), Scrolling()
        self.chosen: Move | None = None  # the move that is explained
        players = [PERSON if seat == view.seat else "champion" for seat in range(view.rules.players)]
        self.names = names or seat_names(players, view.seat)
        self._scene = scene_of(self.position, [""] * len(players), view.seat, [view.seat], self.names)
        if played:
            self._show(played)

    @property
    def rules(self) -> Rules:
        return self.position.rules

    @property
    def shows_prices(self) -> bool:
        return True

    def heading(self) -> Status:
        """Above the moves."""
        return Status(phrase("Every move, priced"), "prompt", phrase("Click a move, or select its cards."))

    def scene(self) -> Scene:
        hand, (own, *others) = self.picking.hand, self._scene.seats
        chosen = self.consultation.price_of(self.chosen) if self.chosen else None
        warning = prompts.last_card_warning(self.consultation.view, self.names)
        return replace(
            self._scene,
            seats=(replace(own, cards=hand.cards), *others),
            status=self._status()._replace(detail=warning),
            selected=hand.selected,
            cursor=hand.cursor,
            better=self.consultation.candidates()[0].move.cards
            if chosen and chosen.verdict != "fine"
            else (),
            anticlockwise=self.session.preferences.anticlockwise,
        )

    def choose(self, move: Move) -> None:
        self._show(move)

    def update(self, now: float) -> bool:
        changed, candidates = self.consultation.collect(), self.consultation.candidates()
        if self.shows_prices and (move := self.picking.selected_move()) and move != self.chosen:
            self._show(move)
        elif self.shows_prices and candidates and self.chosen is None:
            self._show(candidates[0].move)
        else:
            return changed
        return True

    def disappear(self) -> None:
        self.consultation.cancel()

    def controls(self) -> list[Control]:
        return [
            Control(phrase_in("leave this screen", "Back"), "escape", self.session.back, "bottom"),
            self.picking.sort_control(),
            *self._own_controls(),
            *self.picking.card_controls(),
            *self.scrolling.page_keys(),
            *super().controls(),
        ]

    def _own_controls(self) -> list[Control]:
        return [
            shortcut("down", partial(self._step, 1), phrase("next move of the list; ↑ goes back")),
            shortcut("up", partial(self._step, -1)),
        ]

    def _show(self, move: Move) -> None:
        self.chosen = move
        self.consultation.cancel()
        self.scrolling.move_to(0)
        self.picking.hand.select(move.cards)

    def _step(self, step: int) -> None:
        if moves := [advice.move for advice in self.consultation.candidates()]:
            place = moves.index(self.chosen) + step if self.chosen else 0
            self._show(moves[min(max(place, 0), len(moves) - 1)])

    def _status(self) -> Status:
        picking, consultation = self.picking, self.consultation
        if not self.shows_prices or (picking.hand.selected and not picking.selected_move()):
            return picking.prompt()
        if consultation.error:
            return Status(phrase("The coach has stopped: {error}", error=consultation.error), "bad")
        if self.chosen and (advice := consultation.price_of(self.chosen)):
            return prompts.for_advice(advice, advice is consultation.candidates()[0])
        return Status(phrase("The coach is thinking…"))
