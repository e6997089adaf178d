"""A program that plays the first legal move: `plain_bot.py FOLDER [HABIT]`. It imports nothing of ours.

It leaves a file in FOLDER that is named after its process id, and has every request that it read.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

folder, habit = Path(sys.argv[1]), "".join(sys.argv[2:3])
at = int(sys.argv[3]) if len(sys.argv) > 3 else 3  # the id of the request at which it goes wrong


def say(**answer):
    print(json.dumps(answer), flush=True)


def start_children():
    """One in our process group whose parent ends at once, and one that leaves the group."""
    sleeper = [sys.executable, "-S", "-c", "import time; time.sleep(600)"]
    launcher = f"import subprocess; print(subprocess.Popen({sleeper}, stdout=subprocess.DEVNULL).pid)"
    ids = [subprocess.Popen(sleeper, start_new_session=True).pid]
    if os.name != "nt":
        ids.append(int(subprocess.check_output([sys.executable, "-S", "-c", launcher])))
    for child in ids:
        (folder / f"{child}.log").touch()


def go_wrong(request):
    match habit:
        case "illegal":
            say(id=request["id"], move="3D 4D")
        case "no-move":
            say(id=request["id"], move=7)
        case "gives-up":
            say(id=request["id"], error="the service is down")
        case "wrong-id":
            say(id=[request["id"]], move="pass")
        case "garbled":
            os.write(1, b"\x1b[2J\xff thinking\n")
        case "nested":
            print("[" * 100_000, flush=True)
        case "dies":
            sys.exit(3)
        case "endless" | "blank":
            while True:
                os.write(1, b"x" * 65536 if habit == "endless" else b"\n")
        case "hangs" | "family":
            (folder / "hanging").touch()
            time.sleep(600)
        case _:
            return False
    return True


with (folder / f"{os.getpid()}.log").open("w", buffering=1) as log:
    if habit == "family":
        start_children()
    held = []
    for line in sys.stdin:
        log.write(line)
        request = json.loads(line)
        move = request["legal_moves"][0]
        if request["id"] == at and go_wrong(request):
            continue
        if habit == "backwards":  # no answer until `at` requests are under way
            held.append((request["id"], move))
            while request["id"] >= at and held:
                say(**dict(zip(("id", "move"), held.pop(), strict=True)))
        elif habit == "wordy":
            say(id=request["id"], move=" ".join(move.lower().split()[::-1]), thoughts="x" * 5000)
            print(end="\r\n")
        else:
            time.sleep(0.1 * (habit == "slow"))
            say(id=request["id"], move=move)
    if habit == "family":
        time.sleep(600)
