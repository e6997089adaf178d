"""The `big2` command. Each subcommand is imported only when it is run."""

import contextlib
import importlib
import signal
import sys
from collections.abc import Sequence

from big2.commands.output import ReaderGoneError, guarded_output
from big2.commands.parser import UsageError
from big2.errors import Big2Error, unknown
from big2.language import translate
from big2.plumbing.memory import is_out_of_memory
from big2.plumbing.stopping import Stopped, stopping_on_signals

_READER_GONE = 141  # what a shell shows for any other program that `head` cuts short
# Each is a function of the remaining arguments, and may return an exit status.
COMMANDS = {
    "train": ("big2.trainer.commands:train", "train an agent by self-play, or resume a run"),
    "eval": ("big2.commands.evaluate:main", "score agents against each other on duplicate deals"),
    "exploit": ("big2.trainer.exploit.command:main", "find how much the best of several attacks wins"),
    "plot": ("big2.trainer.commands:plot", "draw a run's learning curves to a PNG"),
    "diagnose": ("big2.trainer.commands:diagnose", "replay a rolled-back update, to find its fault"),
    "play": ("big2.gui.commands:play", "play against agents, or open the start screen"),
    "watch": ("big2.gui.commands:watch", "watch agents play with open hands"),
    "replay": ("big2.gui.commands:replay", "step through a saved game"),
    "review": ("big2.commands.review:main", "say what each move of some saved games cost, and why"),
    "export": ("big2.commands.export:main", "write games as arrays, from self-play or from records"),
    "bot": ("big2.commands.bot:main", "play as a program, through standard input and output"),
    "rules": ("big2.commands.rules:main", "list the rule presets, or explain one"),
    "train-beliefs": ("big2.commands.train_beliefs:main", "train a model of who holds the unseen cards"),
}
_ANSWER_SIGNALS_THEMSELVES = ("train", "play", "watch", "replay")


def main(arguments: Sequence[str] | None = None) -> int:
    with guarded_output():
        status = _READER_GONE
        try:
            status = _dispatch(*(sys.argv[1:] if arguments is None else arguments))
            sys.stdout.flush()
        except ReaderGoneError:
            pass
        except KeyboardInterrupt as stop:
            for note in getattr(stop, "__notes__", ()):  # what the work that was cut short had come to
                print(f"big2: {note}", file=sys.stderr)
            return 128 + (stop.number if isinstance(stop, Stopped) else signal.SIGINT)  # as shells report it
        except Exception as error:
            if isinstance(error, Big2Error | OSError):
                message = translate(str(error))
            elif is_out_of_memory(error):
                message = "out of memory. Ask for less at once, or close other programs"
            elif isinstance(error, ModuleNotFoundError) and error.name == "torch":
                message = "this needs torch, which was left out when big2 was installed; see the README"
            else:
                raise
            print("big2: error:", " ".join(message.splitlines()), file=sys.stderr)
            return 2 if isinstance(error, UsageError) else 1
        return status


def _dispatch(command: str = "--help", *arguments: str) -> int:
    if command in ("-h", "--help"):
        print("usage: big2 COMMAND [options]\n\nTrain, study and play agents for the card game Big 2.\n")
        for name, (_, summary) in COMMANDS.items():
            print(f"  {name:<15}{summary}")
        print("\nbig2 COMMAND --help lists a command's options; big2 --version gives the version.")
        return 0
    if command == "--version":
        print("big2", importlib.import_module("importlib.metadata").version("big2"))
        return 0
    if command not in COMMANDS:
        raise UsageError(unknown("command", command, COMMANDS))
    module, function = COMMANDS[command][0].split(":")
    with contextlib.nullcontext() if command in _ANSWER_SIGNALS_THEMSELVES else stopping_on_signals():
        return getattr(importlib.import_module(module), function)(arguments) or 0


if __name__ == "__main__":
    sys.exit(main())
