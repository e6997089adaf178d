"""Prioritised fictitious self-play: meet your past selves, and most often those that you do worst against."""

import math

import big2

SELF_PLAY = 0.35  # the share of the seats that the learner itself takes
EVEN = 0.25  # the weight of an opponent that is just as strong


def prioritise(metrics: dict) -> dict:
    """The weights are all the state that this has, and the run stores them, so it resumes exactly."""
    weights = metrics["opponents"]
    for name, result in metrics["against"].items():
        behind = 1 / (1 + math.exp(result["score"] / 2))  # near 0 for an opponent that it beats with ease
        weights[name] = 0.7 * weights.get(name, EVEN) + 0.3 * behind**2  # one update's score is noisy
    past = sum(weight for name, weight in weights.items() if name != "self")
    return {"opponents": weights | {"self": past * SELF_PLAY / (1 - SELF_PLAY)}}


if __name__ == "__main__":
    run = big2.train(
        "runs/prioritised",
        opponents={"self": EVEN, "self/snapshots": EVEN},  # the folder's weight brings in each new snapshot
        snapshot_every=10,
        draw_by="table",
        on_update=prioritise,
        games=100_000,
        seed=1,
    )
    for name, result in run.metrics[-1]["against"].items():
        print(f"{result['score']:+.2f} in {result['games']} games against {name}")
    print("against heuristic:", big2.evaluate(run.agent, "heuristic"))
