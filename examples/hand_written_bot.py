"""A bot of three rules. From this folder, try `big2 eval python:hand_written_bot:Bot --against greedy`."""

import argparse
from collections import Counter

import big2


def rank(card: str) -> str:
    return card[:-1]


class Bot:
    def choose(self, view: big2.View) -> big2.Move:
        moves = view.legal_moves()  # from the weakest to the strongest, with any pass last
        plays = [move for move in moves if move.cards]
        if not plays:
            return moves[-1]
        held = Counter(map(rank, view.hand))

        def splits_a_set(move: big2.Move) -> bool:
            played = Counter(map(rank, move.cards))
            return len(move.cards) < 5 and any(held[rank] > count for rank, count in played.items())

        # Shed as many cards as possible, the lowest first, without splitting a pair or a triple.
        move = max(plays, key=lambda play: (len(play.cards), not splits_a_set(play)))
        shortest = min(left for seat, left in enumerate(view.cards_left) if seat != view.seat)
        # Never hand a cheap single to a seat with one card left.
        if shortest == 1 and len(move.cards) == 1:
            return plays[-1]
        # While nobody is near the end, pass rather than split a set.
        if view.to_beat and splits_a_set(move) and min(shortest, len(view.hand)) > 5:
            return moves[-1]
        return move


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=1000, help="duplicate deals in each match")
    options = parser.parse_args()
    for baseline in ("random", "greedy", "heuristic"):
        print(f"against {baseline}: {big2.evaluate(Bot(), baseline, deals=options.deals)}")


if __name__ == "__main__":
    main()
