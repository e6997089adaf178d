"""Positions of seat 0, under `standard` rules, in which the right move is known."""

from support.tables import game_with, play


def leading_from(last_cards):
    """Seat 0 has shed ten cards unanswered, and leads from these three."""
    game = game_with(f"3D 4C 5D 6C 7D 8D 8C 8H 4H 4S {last_cards}", rules="standard")
    return play(game, "3D 4C 5D 6C 7D, pass, pass, pass, 8D 8C 8H 4H 4S, pass, pass, pass")


def leading_to_a_last_card(rules="standard"):
    """Seat 0 leads from 4H 4S 5S 5H 6H 6S 7S 7H 9H JS, and the next seat has one card."""
    ours, next_seat = "3H 4H 4S 5S 5H 6H 6S 7S 7H 9H JS KH 2S", "3D 4C 5D 6C 7D 8D 8C 8H 9D 9C 10D 10C QD"
    game = play(game_with(ours, next_seat, rules=rules), "3D 4C 5D 6C 7D, pass, pass, pass")
    play(game, "8D 8C 8H 9D 9C, pass, pass, pass, 10D, pass, pass, 2S, pass, pass, pass")
    return play(game, "3H, 10C, pass, pass, KH, pass, pass, pass")
