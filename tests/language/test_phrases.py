"""A phrase passes for English, and is translated only when that is asked for."""

import copy
import json
import pickle

import pytest

from big2.errors import Big2Error
from big2.language import (
    Phrase,
    catalog,
    counted,
    listed,
    nearest_language,
    phrase,
    phrase_in,
    sentences,
    translate,
    use_language,
    wrap,
)

HEADER = 'msgid ""\nmsgstr ""\n"Language: zh_HK\\n"\n"Plural-Forms: nplurals=1; plural=0;\\n"\n\n'
SHARED = """
msgid "{name} has {cards}."
msgstr "{name}有{cards}。"

msgid "{count} card"
msgid_plural "{count} cards"
msgstr[0] "{count}張牌"

msgctxt "one sentence after another"
msgid "{first} {second}"
msgstr "{first}{second}"

msgctxt "kind"
msgid "straight"
msgstr "順子"
"""
OWN = """
msgctxt "kind"
msgid "straight"
msgstr "蛇"

msgid "{count} card"
msgid_plural "{count} cards"
msgstr[0] ""
"""


@pytest.fixture(autouse=True)
def catalogs(tmp_path, monkeypatch):
    for code, entries in {"zh_Hant": SHARED, "zh_HK": OWN, "zh_TW": ""}.items():
        (tmp_path / f"{code}.po").write_text(HEADER + entries, "utf-8")
    monkeypatch.setattr(catalog, "_folder", lambda: tmp_path)
    catalog._shipped.cache_clear()
    yield
    catalog._shipped.cache_clear()
    use_language("en")


def holding(count):
    return phrase("{name} has {cards}.", name="{Mei}", cards=counted("{count} card", "{count} cards", count))


def test_a_phrase_stays_english_until_it_is_translated():
    use_language("zh_HK")
    text = sentences(holding(1), "", holding(2))
    assert json.loads(json.dumps(text)) == text == "{Mei} has 1 card. {Mei} has 2 cards."
    stored = Phrase.from_json(json.loads(json.dumps(text.to_json())))
    for same in (text, stored, copy.deepcopy(text), str(pickle.loads(pickle.dumps(Big2Error(text))))):
        assert translate(same) == "{Mei}有1張牌。{Mei}有2張牌。"
    assert translate("straight") == "straight"


@pytest.mark.parametrize(("language", "word"), [("zh_HK", "蛇"), ("zh_TW", "順子"), ("en", "straight")])
def test_a_region_has_its_own_words(language, word):
    use_language(language)
    assert translate(phrase_in("kind", "straight")) == word


def test_lists():
    both = phrase("{first} and {second}")
    assert [listed("abc"[:n], both) for n in range(4)] == ["", "a", "a and b", "a, b and c"]
    assert listed("abc") == "a, b, c"


def test_the_nearest_language():
    nearest = {"zh-Hant-HK": "zh_HK", "zh_MO": "zh_HK", "zh-Hans-HK": "zh_CN", "zh_SG.UTF-8": "zh_CN"}
    nearest |= {"zh-Hant": "zh_TW", "ZH_tw": "zh_TW", "en_GB": "en", "de_DE": None}
    assert {locale: nearest_language(["xx", locale]) for locale in nearest} == nearest
    with pytest.raises(Big2Error, match=r"unknown language 'chinese'.*zh_HK"):
        use_language("chinese")


def test_a_translator_tries_a_file_and_hears_of_a_wrong_placeholder(tmp_path):
    (file := tmp_path / "mine.po").write_text(HEADER + SHARED, "utf-8-sig", newline="\r\n")
    use_language(str(file))
    assert translate(holding(3)) == "{Mei}有3張牌。"
    file.write_text(HEADER + SHARED.replace("{name}有", "{名}有"), "utf-8")
    with pytest.raises(Big2Error, match=r"\{名\} is not a placeholder of '\{name\} has"):
        use_language(str(file))


def test_lines_break_as_each_language_does():
    assert wrap("A well-kept 3-4-5-6-7 wins.", 11) == ["A well-kept", "3-4-5-6-7", "wins."]
    assert wrap("輪到你出牌。先出「3D」，再Pass。", 10) == ["輪到你出", "牌。先出", "「3D」，再", "Pass。"]
    assert wrap("之後還要出 7 手", 12) == ["之後還要出", "7 手"]
