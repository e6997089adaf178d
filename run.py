"""Run big2 from a fresh clone: `python run.py train`, `python run.py test`, or any other big2 command.

The first call makes .venv from the tested versions in constraints.txt. It needs nothing but Python.
"""

import hashlib
import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install() -> None:
    """Make the environment, unless it was made for this folder and these requirements."""
    recipe = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    wanted, stamp = hashlib.sha256(bytes(ROOT) + recipe).hexdigest(), ENVIRONMENT / "installed"
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Installing into {ENVIRONMENT}", file=sys.stderr)
    if not (ENVIRONMENT / "pyvenv.cfg").exists() or not any(PYTHON.parent.glob("pip*")):
        venv.create(ENVIRONMENT, with_pip=True)
    pip = [str(PYTHON), "-m", "pip", "install", "--disable-pip-version-check", "-c", "constraints.txt"]
    # In Windows' code page, pip would fail at each line that names a folder in another script.
    variables = os.environ | {"PYTHONIOENCODING": "utf-8"}
    if subprocess.run([*pip, "-e", ".[dev]"], cwd=ROOT, env=variables, stdout=sys.stderr).returncode:
        sys.exit("The installation failed; pip says why above.")
    stamp.write_text(wanted)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 (this runs before pip can say so)
        sys.exit("big2 needs Python 3.11 or later.")
    install()
    if arguments[:1] == ["test"]:
        os.chdir(ROOT)
        os.environ.setdefault("OMP_NUM_THREADS", "1")  # the tests take a process for each core instead
        command = [
            str(PYTHON),
            "-m",
            "pytest",
            "-n",
            "auto",
            "--maxprocesses=4",
            "--dist=worksteal",
            *arguments[1:],
        ]
    else:
        command = [str(PYTHON), "-m", "big2", *arguments]
    if os.name == "posix":
        os.execv(PYTHON, command)  # so that signals reach the command itself
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Windows sends Ctrl-C to the command too; let it finish
    return subprocess.run(command).returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
