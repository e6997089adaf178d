"""The start screen."""

from functools import partial
from typing import NamedTuple

from big2.analysis.ratings import PlayerRating
from big2.errors import Big2Error
from big2.language import cause, phrase, phrase_in
from big2.rules import Rules

from ..model.controls import Control, shortcut
from ..model.dialogs import Message
from ..model.standing import rating_of
from ..model.unfinished import Resumable, Unfinished, games_in_progress
from ..model.words import lines, sentence
from .bookkeeper import Bookkeeper
from .dealing import resumed_table, sit_down_when_ready
from .entering import Entering
from .my_games import MyGames
from .practice_menu import PracticeMenu
from .preferring import Preferring
from .session import Mode, Session
from .setting_up import SettingUp, chosen_rules

_OFFERS = 3


class Item(NamedTuple):
    control: Control
    summary: str
    offer: Resumable | None = None  # for a game that can be continued


class Start(Mode):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.cursor = 0
        self.rating: PlayerRating | None = None
        self._coach_was_busy = False
        self._offers: list[Resumable] = []

    @property
    def rules(self) -> Rules:
        return chosen_rules(self.session)

    def appear(self) -> None:
        self.session.read_rules()
        self.cursor, self._offers = 0, games_in_progress(self.session.home, _OFFERS)
        self.rating = rating_of(self.session.library.entries())
        self.session.practice.catch_up()

    def update(self, now: float) -> bool:
        """The coach may still be going through the last game."""
        was_busy, self._coach_was_busy = self._coach_was_busy, self.session.coach.busy
        if finished := was_busy and not self._coach_was_busy:
            self.rating = rating_of(self.session.library.entries())
        return finished

    def items(self) -> list[Item]:
        session = self.session

        def set_up(label: str, key: str, purpose: str) -> Control:
            return Control(label, key, lambda: session.open(SettingUp(session, purpose)))

        return [
            *(
                Item(
                    Control(phrase("Continue"), "" if place else "c", partial(self._continue, offer)),
                    self._summary(offer),
                    offer,
                )
                for place, offer in enumerate(self._offers)
            ),
            Item(
                set_up(phrase_in("menu", "Play"), "p", "play"),
                phrase("A single deal or a match, against opponents of your choice"),
            ),
            Item(
                Control(
                    phrase("Practice"),
                    "r",
                    partial(session.with_engine, lambda: session.open(PracticeMenu(session))),
                ),
                session.practice.outlook()
                if session.practice.due()
                else phrase("Find the best move, in your own mistakes or by theme"),
            ),
            Item(
                set_up(phrase("Watch"), "w", "watch"),
                phrase("See the agents play each other, with open hands"),
            ),
            Item(
                Control(
                    phrase("My games"),
                    "g",
                    partial(session.with_engine, lambda: session.open(MyGames(session))),
                ),
                phrase("Review a game, and see whether you are improving"),
            ),
            Item(
                set_up(phrase("Enter a game"), "e", "enter"),
                phrase("Click in a game that you played elsewhere, and have it reviewed"),
            ),
            Item(
                set_up(phrase("Set up a position"), "s", "remember"),
                phrase("Ask the coach about one moment of a real game"),
            ),
            Item(
                Control(phrase("Preferences"), "o", lambda: session.open(Preferring(session))),
                # Translators: Keep the word "Language" in English too, for those who cannot read yours.
                phrase("Language (語言), direction of play, cards, sound and speed"),
            ),
        ]

    def controls(self) -> list[Control]:
        items = self.items()
        chosen = items[self.cursor]
        return [
            *(item.control for item in items),
            shortcut("return", chosen.control.run),
            shortcut("down", partial(self._move_cursor, 1), phrase("next item; ↑ goes back")),
            shortcut("up", partial(self._move_cursor, -1)),
            *(
                [shortcut("delete", partial(self.give_up, chosen.offer), phrase("give up this game"))]
                if chosen.offer
                else []
            ),
            *super().controls(),
        ]

    def give_up(self, offer: Resumable) -> None:
        def confirm() -> None:
            offer.file.keep(None)
            self.show(None)
            self.appear()

        warning = phrase("You will not be able to continue it. Its saved deals stay in My games.")
        text = lines(self._summary(offer), "", warning)
        self.show(
            Message(
                phrase("Give up this game?"),
                text,
                Control(phrase("Give up"), "return", confirm, "bottom", lit=True),
            )
        )

    def _move_cursor(self, step: int) -> None:
        self.cursor = (self.cursor + step) % len(self.items())

    def _summary(self, offer: Resumable) -> str:
        return offer.state.summary(self.session.rules_title(offer.state.rules))

    def _continue(self, offer: Resumable) -> None:
        """The file is read again, since another window may have gone on with the game."""
        try:
            if (state := offer.file.load()) is None:
                self.appear()
                raise Big2Error(phrase("it has been finished or given up in another window"))
            books = Bookkeeper(self.session, Resumable(offer.file, state))
            if isinstance(state, Unfinished):
                sit_down_when_ready(self.session, resumed_table(books, state))
            else:
                self.session.open(Entering(books, state.rules, state))
        except Big2Error as error:
            self.show(Message(phrase("That game cannot be continued"), sentence(cause(error))))
