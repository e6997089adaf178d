"""Buttons, the bars that hold them, notices and tooltips."""

from collections.abc import Callable

from big2.gui.drawing import theme
from big2.gui.drawing.canvas import Canvas
from big2.gui.drawing.theme import Colour
from big2.gui.model.controls import Control
from big2.gui.modes.session import Session
from pygame import FRect

TOP_HEIGHT, BOTTOM_HEIGHT = 42, 54
_GAP = 6


def draw_button(
    canvas: Canvas,
    area: FRect,
    label: str,
    key: str,
    run: Callable[[], object],
    enabled: bool = True,
    lit: bool = False,
) -> None:
    """The key is written below the label on a tall button, and after it on a low one."""
    hovered = canvas.hot(label, area, run if enabled else None) and enabled
    fill: Colour = theme.HOVERED if hovered else theme.RAISED
    ink: Colour = theme.TEXT
    key_ink: Colour = theme.MUTED
    if not enabled:
        fill, ink, key_ink = theme.mix(theme.BAR, theme.RAISED, 0.4), theme.FAINT, theme.RULE
    elif lit:
        fill, ink = theme.mix(theme.GOLD, theme.PAPER, 0.3 * hovered), theme.INK
        key_ink = theme.mix(theme.INK, theme.GOLD, 0.25)
    canvas.box(area, fill, 7)
    if area.height > 34:
        canvas.text(label, (area.centerx, area.centery - 7), 13, ink, "center", "bold")
        canvas.text(key, (area.centerx, area.centery + 10), 10, key_ink, "center")
    else:
        left = area.centerx - (canvas.measure(label, 12) + 6 + canvas.measure(key, 10)) / 2
        right = canvas.text(label, (left, area.centery), 12, ink).right
        canvas.text(key, (right + 6, area.centery + 0.5), 10, key_ink)


def draw_control(canvas: Canvas, area: FRect, control: Control) -> None:
    draw_button(canvas, area, control.label, control.key_label, control.run, control.enabled, control.lit)


def draw_top_bar(canvas: Canvas, bar: FRect, session: Session, controls: list[Control]) -> None:
    canvas.fill(bar, theme.BAR)
    right = bar.right - 8
    for control in reversed([control for control in controls if control.place == "top"]):
        width = canvas.measure(control.label, 12) + canvas.measure(control.key_label, 10) + 22
        draw_control(canvas, FRect(right - width, bar.top + 7, width, 28), control)
        right -= width + _GAP
    left = canvas.text("Big 2", (bar.left + 12, bar.centery), 20, theme.GOLD, style="serif").right + 12
    seed, (preset, _, changes) = session.position.game.seed, str(session.rules).partition(" with ")
    rules = f"house rules ({preset})" if changes else f"{preset} rules"
    canvas.text(rules, (left, bar.centery - 7 * (seed is not None)), 12, room=right - left)
    if seed is not None:
        size = 11 if canvas.measure(f"seed {seed}", 11) <= right - left else 9  # every digit matters
        canvas.text(f"seed {seed}", (left, bar.centery + 8), size, theme.MUTED)


def draw_bottom_bar(canvas: Canvas, bar: FRect, controls: list[Control]) -> None:
    canvas.fill(bar, theme.BAR)
    buttons = [control for control in controls if control.place == "bottom"]
    pitch = min((bar.width - 10) / len(buttons), 124)
    left = bar.centerx - (pitch * len(buttons) - _GAP) / 2
    for place, control in enumerate(buttons):
        draw_control(canvas, FRect(left + place * pitch, bar.top + 7, pitch - _GAP, bar.height - 14), control)


def draw_notice(canvas: Canvas, area: FRect, session: Session) -> float:
    """A strip across the top of `area`, so that it covers nothing. Returns its height."""
    if not session.notice:
        return 0
    width = area.width - 50
    strip = FRect(
        area.topleft, (area.width, min(canvas.paragraph_height(session.notice, width, 12), 60) + 10)
    )
    canvas.fill(strip, theme.mix(theme.BAR, theme.GOLD, 0.2))
    with canvas.clipped(strip.inflate(0, -8)):
        canvas.paragraph(session.notice, (strip.left + 12, strip.top + 5), width, 12, theme.TEXT)
    canvas.text("×", (strip.right - 18, strip.centery), 18, theme.GOLD, "center")
    canvas.hot("notice", strip, session.dismiss_notice)
    return strip.height


def draw_tooltip(canvas: Canvas) -> None:
    spot = next(canvas.under(canvas.mouse), None)
    if spot is None or spot.tip is None:
        return
    text = spot.tip()
    width = min(max(canvas.measure(line, 12) for line in text.split("\n")) + 8, 380)
    box = FRect(0, 0, width + 20, canvas.paragraph_height(text, width, 12) + 14)
    box.topleft = (canvas.mouse[0] + 14, canvas.mouse[1] + 18)
    if box.bottom > canvas.area.bottom:
        box.bottom = canvas.mouse[1] - 10
    box.clamp_ip(canvas.area.inflate(-8, -8))
    canvas.box(box, theme.PAPER, 6)
    canvas.paragraph(text, (box.left + 10, box.top + 7), width, 12, theme.INK)
