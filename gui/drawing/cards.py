"""Cards on the canvas: as cards, or as a line of text."""

import pygame
from big2.gui.drawing import card_art, theme
from big2.gui.drawing.canvas import Canvas, Point
from big2.gui.drawing.motion import Pose
from big2.gui.model.words import with_signs
from pygame import FRect

_SMALLEST_WITH_PIPS = 60


def card_area(pose: Pose) -> FRect:
    height = pose.width * card_art.ASPECT
    return FRect(pose.x - pose.width / 2, pose.y - height / 2, pose.width, height)


def draw_card(canvas: Canvas, card: str | None, pose: Pose, width_at_rest: float) -> None:
    """A card in flight is its resting picture, scaled, so that no frame has to paint a new one."""
    if pose.opacity < 0.02:
        return
    picture = card_art.sprite(card, round(width_at_rest * canvas.scale), width_at_rest < _SMALLEST_WITH_PIPS)
    if abs(pose.width - width_at_rest) > 0.5:
        picture = pygame.transform.smoothscale_by(picture, pose.width / width_at_rest)
    picture.set_alpha(round(255 * pose.opacity))
    centre = (round(pose.x * canvas.scale), round((pose.y + pose.width * card_art.MARGIN / 4) * canvas.scale))
    canvas.surface.blit(picture, picture.get_rect(center=centre))


def write_cards(canvas: Canvas, cards: tuple[str, ...], at: Point, size: float) -> float:
    """A move in the colours of its suits, from `at` rightwards. Returns where it ends."""
    x, y = at
    if not cards:
        return canvas.text("pass", at, size, theme.MUTED).right
    for card in cards:
        x = canvas.text(with_signs(card), (x, y), size, theme.SUIT_ON_DARK[card[-1]]).right + size * 0.2
    return x
