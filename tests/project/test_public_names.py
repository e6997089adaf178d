"""Every released name, signature, command and flag still works, and nothing is public by accident."""

from pathlib import Path

import pytest

from support.public_names import accepts, interface, split

LIST = Path(__file__).with_name("public_names.txt")
LISTED = [line for line in LIST.read_text(encoding="utf-8").splitlines() if line and line[0] != "#"]


@pytest.fixture(scope="module")
def today():
    return interface()


def test_nothing_released_is_removed_or_changed(today):
    arguments = dict(map(split, today))
    broken = {
        line: f"now {name}{arguments[name]}" if name in arguments else "removed"
        for line in LISTED
        for name, before in [split(line)]
        if name not in arguments or not accepts(arguments[name], before)
    }
    assert not broken


def test_nothing_public_is_unlisted(today):
    unlisted = "\n".join(line for line in today if line not in LISTED)
    assert not unlisted, f"make these private, or add them to {LIST.name}:\n{unlisted}"


@pytest.mark.parametrize(
    ("now", "works"),
    [
        ("(a, b=1, *, c=2)", True),
        ("(a, b=1, d=0, *, c=2, e=None, **more)", True),
        ("(a=0, b=1, c=2)", True),
        ("(a, b=1)", False),
        ("(a, b=0, *, c=2)", False),
        ("(a, b, *, c=2)", False),
        ("(a, *, b=1, c=2)", False),
        ("(a, d=0, b=1, *, c=2)", False),
        ("(x, b=1, *, c=2)", False),
        ("(a, b=1, *, c=2, d)", False),
        ("", False),
    ],
)
def test_only_additions_to_a_signature_pass(now, works):
    assert accepts(now, "(a, b=1, *, c=2)") == works


def test_a_flag_may_take_more_values_but_not_fewer():
    assert accepts(" [VALUE...]", " VALUE...")
    assert not accepts(" VALUE", " VALUE...") and not accepts(" VALUE", "")
