"""Commands that we suggest to the user, quoted so that they can be pasted."""

import os
import shlex
import subprocess


def command_line(*words: object) -> str:
    texts = [str(word) for word in words]
    return subprocess.list2cmdline(texts) if os.name == "nt" else shlex.join(texts)
