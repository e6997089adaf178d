"""What an environment does about an illegal move."""

import warnings

from big2.engine.rulebook import worst_penalty
from big2.errors import Big2Error, unknown
from big2.rules import Rules

_MODES = ("raise", "penalty")


class Referee:
    """Raises the error of an illegal move, or fines the offender more than any real game can cost."""

    def __init__(self, illegal: str, rules: Rules) -> None:
        if illegal not in _MODES:
            raise Big2Error(unknown("value of illegal", illegal, _MODES))
        self._raises = illegal == "raise"
        self._warned = False
        self._players = rules.players
        # Whole points for each of the other seats, so that the rewards still sum to exactly zero.
        self._share = worst_penalty(rules) // (rules.players - 1) + 1
        self.penalty = (rules.players - 1) * self._share

    def object_to(self, error: Big2Error) -> None:
        """Returns only if the game is to end with the penalty."""
        if self._raises:
            raise error
        if not self._warned:
            warnings.warn(
                f"{error}. The game ends with a reward of -{self.penalty}, as will any other with an illegal "
                "move. Choose among the actions of the mask, or pass illegal='raise' to get an error.",
                stacklevel=2,
            )
            self._warned = True

    def rewards(self, offender: int) -> tuple[int, ...]:
        return tuple(-self.penalty if seat == offender else self._share for seat in range(self._players))
