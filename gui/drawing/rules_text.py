"""The rules in words: a short lesson with cards, and then every detail."""

from pygame import FRect

from big2.language import phrase
from big2.rules import Rules
from big2.rules.wording import explain

from ..model.primer import primer
from ..model.scrolling import Scrolling
from ..model.words import with_signs
from . import theme
from .canvas import Canvas
from .cards import draw_tiles


def draw_rules(canvas: Canvas, area: FRect, rules: Rules, scrolling: Scrolling, with_primer: bool) -> None:
    width = area.width - 16
    lessons = primer(rules) if with_primer else []
    sections = [(heading, with_signs(text)) for heading, text in explain(rules).values()]
    height = sum(canvas.paragraph_height(text, width, 15) + 12 + 28 * bool(cards) for text, cards in lessons)
    height += 50 * bool(lessons) + sum(canvas.paragraph_height(text, width, 13) + 32 for _, text in sections)
    with canvas.scrolled("rules", area, scrolling, height) as y:
        for text, examples in lessons:
            y = canvas.paragraph(text, (area.left, y), width, 15, theme.TEXT).bottom + 12
            if examples:
                draw_tiles(canvas, examples, (area.left, y + 4))
                y += 28
        if lessons:
            canvas.text(phrase("The rules in full"), (area.left, y + 24), 17, theme.GOLD, style="serif")
            y += 50
        for heading, text in sections:
            canvas.heading(heading, (area.left, y + 8))
            y = canvas.paragraph(text, (area.left, y + 20), width, 13, theme.TEXT).bottom + 12
