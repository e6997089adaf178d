"""Any text gives a result or a Big2Error, and what is read and written again reads the same."""

from random import Random

import pytest
import tomli_w

from big2 import Big2Error, Match, load_record, load_rules
from big2.rules import rules_from_line, rules_line, to_table

from support.fuzzing import mutated, sample_text


def record_again(path):
    record = load_record(path)
    return record, lambda: (record.save(path), load_record(path))[1]


def match_again(path):
    def saved():
        Match.load(path).save(path)
        return path.read_bytes()

    return saved(), saved


def rules_again(path):
    rules = load_rules(path)
    return rules, lambda: (path.write_bytes(tomli_w.dumps(to_table(rules)).encode()), load_rules(path))[1]


def line_again(path):
    rules = rules_from_line(path.read_bytes().decode().strip().replace("\n", ", "))
    return rules, lambda: rules_from_line(rules_line(rules))


@pytest.mark.parametrize(
    ("kind", "read"),
    [("record", record_again), ("match", match_again), ("rules", rules_again), ("rules", line_again)],
)
def test_any_text_is_refused_or_comes_back(kind, read, tmp_path):
    path, outcomes = tmp_path / "fuzzed.txt", set()
    for seed in range(12):
        text, random = sample_text(kind, seed, tmp_path), Random(seed)
        for _ in range(15):
            path.write_bytes(mutated(text, random).encode())
            try:
                first, again = read(path)
            except Big2Error:
                outcomes.add("refused")
            else:
                assert again() == first
                outcomes.add("read")
    assert outcomes == {"refused", "read"}
