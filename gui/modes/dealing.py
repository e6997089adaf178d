"""Opening a table: the agents load in their own process, and then the cards are dealt."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial

from big2.language import phrase
from big2.rules import PRESETS

from ..model.series import Series, Setup
from ..model.unfinished import Unfinished
from .bookkeeper import Bookkeeper
from .in_progress import GameInProgress
from .live import Live
from .playing import Playing
from .reviewing import Reviewing
from .session import Session
from .watching import Watching

# The agents' loading, whose result is notices for the user, and what makes the table once they have loaded.
Opening = tuple[Future[list[str]], Callable[[], Live]]


def load_usual_opponents(session: Session) -> None:
    """While the user looks at the start screen, so that the first deal does not wait for them."""
    session.opponents.prepare(tuple(session.preferences.opponents), PRESETS["standard"], None)


def new_table(session: Session, setup: Setup, seed: int | None) -> Opening:
    series = Series(setup, seed)
    game = series.next_game(seed)
    loading = session.opponents.prepare(setup.players, setup.rules, game.seed)
    table = Watching if setup.person is None else Playing
    return loading, lambda: table(session, GameInProgress(Bookkeeper(session), series, game), Reviewing)


def resumed_table(books: Bookkeeper, state: Unfinished) -> Opening:
    session, series, game = books.session, state.series(), state.game()
    loading = session.opponents.prepare(series.setup.players, game.rules, game.seed)
    return loading, lambda: Playing(session, GameInProgress(books, series, game, state.marks), Reviewing)


def sit_down(session: Session, make: Callable[[], Live], notices: list[str]) -> None:
    session.to_start_screen()
    session.tell(*notices)
    session.open(make())


def sit_down_when_ready(session: Session, opening: Opening) -> None:
    loading, make = opening
    session.dismiss_notice()
    then = partial(sit_down, session, make)
    session.wait_for(loading, then, phrase("Seating the agents…"), phrase("That game cannot be dealt"))
