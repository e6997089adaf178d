"""The card table. `screen` and the `draw_` modules draw; the sessions hold all state and need no display."""

import os

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")  # pygame would greet on stdout
