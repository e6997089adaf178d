"""Buttons, the bars that hold them, notices and tooltips."""

from collections.abc import Callable, Sequence

from pygame import FRect

from big2.language import phrase, translate

from ..model.controls import Control
from . import theme
from .canvas import Canvas, Point
from .theme import Colour

TOP_HEIGHT, BOTTOM_HEIGHT, READINESS_HEIGHT = 42, 54, 24
_GAP = 6


def draw_button(canvas: Canvas, area: FRect, control: Control) -> None:
    """The key is written below the label on a tall button, and after it on a low one."""
    label, key, tip = control.label, control.key_label, control.help
    hovered = canvas.hot(
        label, area, control.run if control.enabled else None, tip=(lambda: tip) if tip else None
    )
    fill: Colour = theme.HOVERED if hovered else theme.RAISED
    ink: Colour = theme.TEXT
    key_ink: Colour = theme.MUTED
    if not control.enabled:
        fill, key_ink = theme.mix(theme.BAR, theme.RAISED, 0.4), theme.RULE
        ink = theme.mix(theme.RULE, theme.FAINT, 0.6)
    elif control.lit:
        fill, ink = theme.mix(theme.GOLD, theme.PAPER, 0.3 * hovered), theme.INK
        key_ink = theme.mix(theme.INK, theme.GOLD, 0.25)
    canvas.box(area, fill, 7)
    if area.height > 34:
        size = 13 if canvas.measure(label, 13, "bold") < area.width - 6 else 11
        canvas.text(label, (area.centerx, area.centery - 7), size, ink, "center", "bold")
        canvas.text(key, (area.centerx, area.centery + 10), 10, key_ink, "center")
    else:
        key_width = 6 + canvas.measure(key, 10) if key else 0
        left = area.centerx - (canvas.measure(label, 12) + key_width) / 2
        right = canvas.text(label, (left, area.centery), 12, ink).right
        canvas.text(key, (right + 6, area.centery + 0.5), 10, key_ink)


def draw_row_of_buttons(
    canvas: Canvas, area: FRect, controls: Sequence[Control], widest: float = 1e9
) -> None:
    pitch = min((area.width + _GAP) / max(len(controls), 1), widest)
    left = area.centerx - (pitch * len(controls) - _GAP) / 2
    for place, control in enumerate(controls):
        draw_button(canvas, FRect(left + place * pitch, area.top, pitch - _GAP, area.height), control)


def draw_top_bar(canvas: Canvas, bar: FRect, title: str, detail: str, controls: list[Control]) -> None:
    canvas.fill(bar, theme.BAR)
    right = bar.right - 8
    for control in reversed([control for control in controls if control.place == "top"]):
        width = canvas.measure(control.label, 12) + canvas.measure(control.key_label, 10) + 24
        draw_button(canvas, FRect(right - width, bar.top + 7, width, 28), control)
        right -= width + _GAP
    left = (
        canvas.text(phrase("Big 2"), (bar.left + 12, bar.centery), 20, theme.GOLD, style="serif").right + 14
    )
    canvas.text(title, (left, bar.centery - 7 * bool(detail)), 13 if detail else 16, room=right - left)
    canvas.text(detail, (left, bar.centery + 9), 11, theme.MUTED, room=right - left)


def draw_bottom_bar(canvas: Canvas, bar: FRect, controls: list[Control]) -> None:
    canvas.fill(bar, theme.BAR)
    buttons = [control for control in controls if control.place == "bottom"]
    draw_row_of_buttons(canvas, bar.inflate(-16, -14), buttons, 132)


def draw_notice(canvas: Canvas, area: FRect, notice: str, dismiss: Callable[[], object]) -> float:
    """A strip across the top of `area`, so that it covers nothing. Returns its height."""
    if not notice:
        return 0
    width = area.width - 50
    strip = FRect(area.topleft, (area.width, min(canvas.paragraph_height(notice, width, 12), 45) + 10))
    canvas.fill(strip, theme.mix(theme.BAR, theme.GOLD, 0.2))
    with canvas.clipped(strip.inflate(0, -8)):
        canvas.paragraph(notice, (strip.left + 12, strip.top + 5), width, 12, theme.TEXT)
    canvas.text("×", (strip.right - 18, strip.centery), 18, theme.GOLD, "center")
    canvas.hot("notice", strip, dismiss)
    return strip.height


def draw_waiting(canvas: Canvas, text: str, seconds: float, readiness: float) -> None:
    box = FRect(0, 0, 500, 140)
    box.center = canvas.area.center
    canvas.box(box, theme.BAR, 14)
    canvas.box(box, theme.GOLD, 14, outline=1.5)
    draw_progress(canvas, (box.centerx, box.top + 36), text, seconds, readiness)


def draw_progress(canvas: Canvas, at: Point, text: str, seconds: float, readiness: float) -> None:
    """What is being waited for, above dots that show that the window is alive."""
    x, y = at
    canvas.text(text, at, 16, theme.GOLD, "center")
    for place in range(3):
        canvas.dot(
            (x + 16 * (place - 1), y + 26), 4, theme.GOLD if place == int(3 * seconds) % 3 else theme.FAINT
        )
    if readiness < 1:
        draw_readiness(canvas, FRect(x - 240, y + 46, 480, READINESS_HEIGHT), readiness)


def draw_readiness(canvas: Canvas, area: FRect, share: float) -> None:
    """The one progress bar of a start: on the title, in the box of a wait, or else below the top bar."""
    canvas.box(area, theme.PANEL, 0)
    canvas.fill(FRect(area.left, area.bottom - 4, area.width, 4), theme.RULE)
    canvas.fill(FRect(area.left, area.bottom - 4, area.width * share, 4), theme.GOLD)
    text = phrase("Getting ready: {share:.0%}. Only the first start takes long.", share=share)
    canvas.text(text, (area.centerx, area.centery - 2), 12, theme.MUTED, "center")


def draw_tooltip(canvas: Canvas, text: str) -> None:
    text = translate(text)
    width = min(max(canvas.measure(line, 12) for line in text.split("\n")) + 8, 380)
    box = FRect(0, 0, width + 20, canvas.paragraph_height(text, width, 12) + 14)
    box.topleft = (canvas.mouse[0] + 14, canvas.mouse[1] + 18)
    if box.bottom > canvas.area.bottom:
        box.bottom = canvas.mouse[1] - 10
    box.clamp_ip(canvas.area.inflate(-8, -8))
    canvas.box(box, theme.PAPER, 6)
    canvas.paragraph(text, (box.left + 10, box.top + 7), width, 12, theme.INK)
