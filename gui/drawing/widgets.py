"""Text fields and drop-down menus, which pygame_gui draws and runs in the slots that a frame has left."""

from typing import Any

import pygame
import pygame_gui
from pygame_gui.core.gui_font_pygame import GUIFontPygame
from pygame_gui.elements import UIDropDownMenu, UITextEntryLine

from big2.language import current_language, translate

from ..model.forms import Choice, TextField
from ..model.words import printable
from . import shapes, theme
from .canvas import Canvas, Slot

_FORM_KEYS = (
    *(pygame.K_RETURN, pygame.K_KP_ENTER, pygame.K_ESCAPE, pygame.K_TAB, pygame.K_UP, pygame.K_DOWN),
    *(pygame.K_F1, pygame.K_F2),
)
_CLOSING_KEYS = (pygame.K_ESCAPE, pygame.K_RETURN, pygame.K_KP_ENTER)  # of a list that is open
_INPUT = (pygame.KEYDOWN, pygame.MOUSEBUTTONDOWN, pygame.MOUSEWHEEL)


class _FieldFont(GUIFontPygame):
    """The library gives a field one font. This has the height of the tallest, and the letters of all."""

    def __init__(self, pixels: int) -> None:
        super().__init__(theme.font_file("chinese"), pixels)
        self._line = super().get_rect(" ")

    def get_rect(self, text: str) -> pygame.Rect:
        width = shapes.width_of(text, self.point_size, "plain")
        return pygame.Rect(self._line.topleft, (width, self._line.height))

    def get_metrics(self, text: str) -> Any:
        return super().get_metrics(printable(text))

    def render_premul_to(
        self, text: str, text_colour: pygame.Color, surf_size: tuple[int, int], surf_position: tuple[int, int]
    ) -> pygame.Surface:
        surface = pygame.Surface(surf_size, pygame.SRCALPHA, 32)
        shapes.write(surface, text, self.point_size, "plain", tuple(text_colour), surf_position)
        return surface.premul_alpha()


class Widgets:
    """A frame says which fields it wants. A widget lives as long as each frame asks for it again."""

    def __init__(self) -> None:
        self.density = 1.0  # pixels to each of the points in which the mouse is measured
        self._manager: pygame_gui.UIManager | None = None
        self._made_for: object = None
        self._slots: dict[str, Slot] = {}
        self._elements: dict[str, UIDropDownMenu | UITextEntryLine] = {}
        self._composing = ""  # what an input method, as for Chinese, has not yet committed
        self._drawn_at = 0.0

    @property
    def showing(self) -> bool:
        return bool(self._slots)

    @property
    def _typing_in(self) -> Slot | None:
        fields = (slot for slot in self._slots.values() if isinstance(slot.field, TextField))
        return next((slot for slot in fields if slot.focus.label == slot.field.label), None)

    def draw(self, canvas: Canvas, now: float) -> None:
        elapsed, self._drawn_at = now - self._drawn_at, now
        if not canvas.slots and not self._slots:
            return
        manager = self._manager_for(canvas)
        self._renew(manager, {slot.field.label: slot for slot in canvas.slots})
        self._follow_focus(manager)
        manager.update(elapsed)
        manager.draw_ui(canvas.surface)
        for field, area, _ in self._slots.values():  # the library's placeholder would pass for typed text
            if isinstance(field, TextField) and not field.value and not self._open_lists():
                left, y = canvas.to_units(area.midleft)
                canvas.text("" if self._composing else field.placeholder, (left + 14, y), 13, theme.FAINT)
        if self._composing and (slot := self._typing_in):
            at = canvas.to_units(slot.area.midright)
            canvas.text(self._composing, (at[0] - 10, at[1]), 14, theme.GOLD, "midright")

    def handle(self, event: pygame.Event) -> bool:
        """Returns whether a widget has used the event up."""
        typing = self._typing_in
        if event.type == pygame.TEXTEDITING:
            self._composing = event.text
            if event.text and not typing:  # the input method would swallow the table's keys
                pygame.key.stop_text_input()
        elif event.type == pygame.TEXTINPUT:
            self._composing = ""
        if not self._slots or self._manager is None:
            return False
        if event.type == pygame.KEYDOWN and self._close_lists() and event.key in _CLOSING_KEYS:
            return True
        if event.type == pygame.KEYDOWN and not self._is_typed(event, typing):
            return False
        used = self._manager.process_events(event)
        for label, element in self._elements.items():
            self._report(self._slots[label], element, event)
        return event.type in _INPUT and (used or event.type == pygame.KEYDOWN)

    def _open_lists(self) -> list[UIDropDownMenu]:
        menus = [element for element in self._elements.values() if isinstance(element, UIDropDownMenu)]
        return [menu for menu in menus if menu.current_state is menu.menu_states["expanded"]]

    def _close_lists(self) -> bool:
        """Returns whether one was open."""
        for menu in (opened := self._open_lists()):
            menu.unfocus()  # type: ignore[no-untyped-call]
        return bool(opened)

    def _is_typed(self, event: pygame.Event, typing: Slot | None) -> bool:
        if typing is None or not isinstance(typing.field, TextField) or event.key in _FORM_KEYS:
            return False
        chord = event.mod & (pygame.KMOD_CTRL | pygame.KMOD_GUI)  # on a Mac, Cmd+V comes with its letter
        return bool(chord) or not (typing.field.digits_only and event.unicode.isalpha())

    def _report(self, slot: Slot, element: UIDropDownMenu | UITextEntryLine, event: pygame.Event) -> None:
        """Tell the model what the user has done to a widget."""
        field = slot.field
        if event.type == pygame.MOUSEBUTTONDOWN and element.is_focused:
            slot.focus.move_to(field.label)
        if isinstance(element, UITextEntryLine):
            if element.get_text() != field.value:
                field.change(element.get_text())
                self._slots[field.label] = slot._replace(field=field._replace(value=element.get_text()))
        elif event.type == pygame_gui.UI_DROP_DOWN_MENU_CHANGED and event.ui_element is element:
            assert isinstance(field, Choice)
            field.change({_shown(title): value for value, title in field.options.items()}[event.text])

    def _manager_for(self, canvas: Canvas) -> pygame_gui.UIManager:
        if self._manager is None or self._made_for != (canvas.surface.size, current_language()):
            self._made_for = canvas.surface.size, current_language()
            self._manager = pygame_gui.UIManager(canvas.surface.size, _theme(canvas.scale), False)
            self._slots, self._elements = {}, {}
        self._manager.mouse_pos_scale_factor = [self.density, self.density]
        return self._manager

    def _renew(self, manager: pygame_gui.UIManager, slots: dict[str, Slot]) -> None:
        for label, old in self._slots.items():
            if label not in slots or _looks(slots[label]) != _looks(old):
                self._elements.pop(label).kill()  # type: ignore[no-untyped-call]
        for label, slot in slots.items():
            if label not in self._elements:
                self._elements[label] = _build(manager, slot)
        self._slots = slots

    def _follow_focus(self, manager: pygame_gui.UIManager) -> None:
        typing, repeat = self._typing_in, pygame.key.get_repeat()
        for label, element in self._elements.items():
            wanted = typing is not None and typing.field.label == label
            if isinstance(element, UITextEntryLine) and element.is_focused != wanted:
                manager.set_focus_set(element if wanted else None)
                if wanted:
                    element.set_text(element.get_text())  # puts the cursor at the end
                    area = [round(length / self.density) for length in element.rect]
                    pygame.key.set_text_input_rect(area)  # where an input method lists its candidates
                    pygame.key.start_text_input()
        pygame.key.set_repeat(*repeat)  # a text field changes it for the whole window


def _shown(title: str) -> str:
    return printable(translate(title))


def _looks(slot: Slot) -> object:
    return slot.area, slot.field.value, slot.field.options if isinstance(slot.field, Choice) else None


def _build(manager: pygame_gui.UIManager, slot: Slot) -> UIDropDownMenu | UITextEntryLine:
    field = slot.field
    if isinstance(field, Choice):
        below = manager.window_resolution[1] - slot.area.bottom
        low = below < min(len(field.options) * slot.area.height, slot.area.top)
        titles: list[Any] = list(map(_shown, field.options.values()))
        chosen = _shown(field.options[field.value])
        return UIDropDownMenu(titles, chosen, slot.area, manager, object_id="#upward" if low else None)
    entry = UITextEntryLine(slot.area, manager)
    assert entry.font
    entry.font = _FieldFont(entry.font.get_point_size())
    entry.rebuild()  # type: ignore[no-untyped-call]
    entry.set_text(field.value)
    entry.set_text_length_limit(field.longest)
    if field.digits_only:
        entry.set_allowed_characters("numbers")
    return entry


def _theme(scale: float) -> dict[str, Any]:
    def font(style: str, size: float) -> dict[str, str]:
        return {"name": style, "size": str(int(size * scale)), "regular_path": str(theme.font_file(style))}

    def units(length: float) -> str:
        return str(round(length * scale))

    colours = {
        "dark_bg": theme.RAISED,
        "normal_bg": theme.RAISED,
        "normal_border": theme.RULE,
        "text_cursor": theme.GOLD,
        **dict.fromkeys(("hovered_bg", "active_bg", "selected_bg"), theme.HOVERED),
        **dict.fromkeys(("normal_text", "hovered_text", "active_text"), theme.TEXT),
        "selected_text": theme.GOLD,
    }
    flat = {"shape": "rectangle", "border_width": "1", "shadow_width": "0"}
    item = {
        "font": font(theme.chinese_font() or "plain", 14),
        "misc": {"text_horiz_alignment": "left", "text_horiz_alignment_padding": units(10)},
    }
    return {
        "defaults": {"colours": {name: "#" + bytes(colour).hex() for name, colour in colours.items()}},
        "drop_down_menu": {"misc": {**flat, "open_button_width": units(26)}},
        "#upward": {"misc": {"expand_direction": "up"}},
        "drop_down_menu.button": item,
        "drop_down_menu.selection_list.button": item,
        "drop_down_menu.#expand_button": {
            "font": font("plain", 10),
            "misc": {"text_horiz_alignment": "center", "text_horiz_alignment_padding": "0"},
        },
        "selection_list": {
            "misc": {**flat, "list_item_height": units(28)},
            "colours": {"normal_border": "#" + bytes(theme.FAINT).hex()},
        },
        "text_entry_line": {
            "font": font("plain", 14),
            "misc": {**flat, "padding": f"{units(10)},0"},
            "colours": {"dark_bg": "#" + bytes(theme.BAR).hex()},
        },
    }
