"""The form before a game: who plays, for how long, and under which rules."""

from functools import partial

from big2.agents.levels import LEVELS
from big2.errors import Big2Error
from big2.language import cause, counted, phrase, phrase_in, translate
from big2.rules import PRESETS, Rules

from ..model.controls import Control
from ..model.dialogs import Message, seed_field
from ..model.forms import Choice, Field, Focus, TextField
from ..model.house_rules import title_of
from ..model.preferences import MAX_NAME
from ..model.scene import seat_names
from ..model.scrolling import Scrolling
from ..model.series import Setup
from ..model.words import PERSON, sentence
from .bookkeeper import Bookkeeper
from .dealing import new_table, sit_down_when_ready
from .editing_rules import EditingRules
from .entering import Entering
from .remembering import Remembering
from .session import Mode, Session

_TITLES = {
    "play": (phrase_in("menu", "Play"), phrase("Deal")),
    "watch": (phrase("Watch"), phrase("Deal")),
    "enter": (phrase("Enter a game"), phrase("Next")),
    "remember": (phrase("Set up a position"), phrase("Next")),
    "practise": (phrase("Practice"), phrase("Done")),
}
_LENGTHS = [(None, None), (4, None), (8, None), (16, None), (None, 50), (None, 100)]  # deals, until


def chosen_rules(session: Session) -> Rules:
    preferences = session.preferences
    rules = session.read_rules().get(preferences.rules, PRESETS["standard"])
    return preferences.at_table(rules)


class SettingUp(Mode):
    """`purpose` is a key of _TITLES. The fields write straight into the preferences."""

    def __init__(self, session: Session, purpose: str) -> None:
        super().__init__(session)
        self.title = _TITLES[purpose][0]
        self.focus, self.scrolling = Focus(), Scrolling()
        self.offer: dict[str, Rules] = {}
        self._purpose, self._preferences = purpose, session.preferences
        self._seed = ""

    @property
    def rules(self) -> Rules:
        return self._preferences.at_table(self.offer[self._preferences.rules])

    def appear(self) -> None:
        self.offer = self.session.read_rules()
        if self._preferences.rules not in self.offer:
            self.session.tell(
                phrase("The house rules {rules} can no longer be read.", rules=self._preferences.rules)
            )
            self._preferences.rules = "standard"

    def fields(self) -> list[Field]:
        """All but the rules, which are a list of their own."""
        preferences = self._preferences
        name = TextField(
            phrase("Your name"),
            preferences.name,
            partial(setattr, preferences, "name"),
            phrase_in("a field that may stay empty", "optional"),
            MAX_NAME,
        )
        players = Choice(
            phrase("Players"),
            preferences.players,
            partial(setattr, preferences, "players"),
            {2: "2", 3: "3", 4: "4"},
        )
        if self._purpose not in ("play", "watch"):
            return [*[name] * (self._purpose == "enter"), players, *self._cards_field()]
        tutor = Choice(
            phrase("Tutor"),
            preferences.tutor,
            partial(setattr, preferences, "tutor"),
            {False: phrase("Off"), True: phrase("On")},
            phrase("It stops you at a mistake, and marks the game.") if preferences.tutor else "",
        )
        seed = seed_field(self._seed, partial(setattr, self, "_seed"))
        return [
            *[name] * (self._purpose == "play"),
            players,
            *self._cards_field(),
            *self._agent_fields(),
            self._length_field(),
            *[tutor] * (self._purpose == "play"),
            seed,
        ]

    def rules_field(self) -> Choice:
        return Choice(
            phrase("Rules"),
            self._preferences.rules,
            self._choose_rules,
            {name: title_of(name) for name in self.offer},
        )

    def controls(self) -> list[Control]:
        return [
            Control(phrase_in("leave this screen", "Back"), "escape", self.session.back, "bottom"),
            Control(
                phrase("House rules"),
                "f2",
                self._edit_rules,
                "bottom",
                help=phrase("change these rules, and save them"),
            ),
            Control(
                _TITLES[self._purpose][1],
                "return",
                partial(self.session.with_engine, self._confirm),
                "bottom",
                lit=True,
            ),
            *self.focus.controls([*self.fields(), self.rules_field()]),
            *super().controls(),
        ]

    def _players(self) -> tuple[str, ...]:
        preferences = self._preferences
        everyone = preferences.watched if self._purpose == "watch" else [PERSON, *preferences.opponents]
        return tuple(everyone[: preferences.players])

    def _cards_field(self) -> list[Field]:
        """Three players usually share the deck, so for them 17 comes first. Four have no choice."""
        rules = self.rules
        if rules.players == 4:
            return []
        sizes = (13,) if rules.dragon else (17, 13) if rules.players == 3 else (13, 17)
        note = phrase("These rules have dragons, which need hands of 13.") if rules.dragon else ""
        choose = partial(self._preferences.choose_table, rules.players)
        return [Choice(phrase("Cards each"), rules.hand_size, choose, {n: str(n) for n in sizes}, note)]

    def _agent_fields(self) -> list[Field]:
        players, watching = self._players(), self._purpose == "watch"
        stored = self._preferences.watched if watching else self._preferences.opponents
        fields: list[Field] = []
        for seat, name in enumerate(seat_names(players, 0)):
            if (agent := players[seat]) != PERSON:
                options = {
                    key: f"{number}  {translate(level.title)}"
                    for number, (key, level) in enumerate(LEVELS.items(), 1)
                }
                options.setdefault(agent, agent)
                change = partial(stored.__setitem__, seat if watching else seat - 1)
                fields.append(
                    Choice(name, agent, change, options, LEVELS[agent].summary if agent in LEVELS else "")
                )
        return fields

    def _length_field(self) -> Choice:
        def title(deals: int | None, until: int | None) -> str:
            if deals:
                return counted("A match of {count} deal", "A match of {count} deals", deals)
            return (
                phrase("A match until someone is at −{until}", until=until)
                if until
                else phrase("A single deal")
            )

        def change(length: tuple[int | None, int | None]) -> None:
            self._preferences.deals, self._preferences.until = length

        length = (self._preferences.deals, self._preferences.until)
        return Choice(
            phrase("Length"), length, change, {option: title(*option) for option in (*_LENGTHS, length)}
        )

    def _choose_rules(self, name: str) -> None:
        self._preferences.rules = name
        if (rules := self.offer[name]).players != PRESETS["standard"].players:  # a file may set the table
            self._preferences.choose_table(rules.players, rules.hand_size)

    def _edit_rules(self) -> None:
        name = self._preferences.rules
        self.session.open(EditingRules(self.session, self.offer[name], None if name in PRESETS else name))

    def _confirm(self) -> None:
        if self._purpose == "enter":
            self.session.open(Entering(Bookkeeper(self.session), self.rules))
        elif self._purpose == "remember":
            self.session.open(Remembering(self.session, self.rules))
        elif self._purpose == "practise":
            self.session.back()
        else:
            self._deal()

    def _deal(self) -> None:
        session, preferences = self.session, self._preferences
        setup = Setup(self.rules, self._players(), preferences.deals, preferences.until)
        try:
            sit_down_when_ready(session, new_table(session, setup, int(self._seed) if self._seed else None))
        except Big2Error as error:
            self.show(Message(phrase("That game cannot be dealt"), sentence(cause(error))))
