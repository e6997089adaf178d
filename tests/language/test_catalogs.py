"""Each shipped translation is whole, keeps its placeholders, and can be drawn."""

import pytest
from babel.messages import Catalog, pofile
from big2.gui.drawing import theme
from fontTools.ttLib import TTFont

from big2.language.catalog import placeholders

from support.catalogs import TOOL, forms, template

FILES = sorted(TOOL["CATALOGS"].glob("*.po"))
# It names a switch as a rules file does, in English, which a translation may spare its readers.
MAY_BE_SHORTENED = ("{reason} (the rule {switch} = {value})", "{reason}")
WHAT_TO_DO = (
    "Run `python docs/make_catalogs.py`, and then fill in the empty entries of zh_Hant.po and zh_CN.po in "
    'big2/language/catalogs/. See "Writing a sentence" in docs/contributing.md.'
)


def translations(path):
    with path.open("rb") as file:
        messages = [message for message in pofile.read_po(file) if message.id]
    return [(forms(message.id)[-1], form) for message in messages for form in forms(message.string) if form]


def wrong_placeholders(pairs):
    return [
        form
        for english, form in pairs
        if placeholders(form) != placeholders(english) and (english, form) != MAY_BE_SHORTENED
    ]


def lacking(text, *fonts):
    known = {chr(code) for font in fonts for code in TTFont(theme.font_file(font), lazy=True).getBestCmap()}
    return set(text) - known - {"\n"}


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_a_catalog_keeps_the_placeholders_and_has_no_character_that_its_font_lacks(path):
    pairs = translations(path)
    assert not wrong_placeholders(pairs)
    chinese = ["chinese" if path.stem == "zh_CN" else "traditional"] * path.stem.startswith("zh")
    assert not lacking("".join(form for _, form in pairs), "plain", *chinese)


def test_no_region_repeats_what_the_two_share():
    shared, hong_kong, taiwan = (
        {
            (message.context, message.id, message.string)
            for message in TOOL["read"](f"{code}.po")
            if message.id
        }
        for code in ("zh_Hant", "zh_HK", "zh_TW")
    )
    assert not hong_kong & taiwan and not shared & (hong_kong | taiwan)


@pytest.mark.parametrize("code", ["zh_HK", "zh_TW", "zh_CN"])
def test_no_entry_is_missing(code):
    missing = TOOL["missing"](code, template())
    assert not missing, f"{code} lacks {missing}. {WHAT_TO_DO}"


def test_the_file_for_translators_is_up_to_date():
    assert TOOL["keys"](TOOL["read"]("big2.pot")) == TOOL["keys"](template()), WHAT_TO_DO


def test_those_faults_are_found():
    new = Catalog()
    new.add("A new sentence.")
    new.add("Sound")
    assert TOOL["missing"]("zh_HK", new) == ["A new sentence."]
    assert wrong_placeholders([("{name} wins", "贏了"), ("{a} {b:.1f}", "{b:.1f}{a}")]) == ["贏了"]
    assert lacking("鋤大弟♦啤嘅，报𠮩ก", "plain", "traditional") == set("报𠮩ก")


def test_the_font_has_all_that_is_drawn_with_it():
    wide = [
        letter for letter in theme.traditional_characters() if theme.style_for(letter, "plain") != "plain"
    ]
    assert len(wide) > 5400 and not lacking(wide, "traditional")


def test_every_placeholder_has_a_name():
    names = {name for message in template() for form in forms(message.id) for name in placeholders(form)}
    assert len(names) > 20 and all(name.isidentifier() for name in names)
