"""The card table.

`modes` says what each screen does, over the data in `model`; neither needs a display. `drawing` paints
them, `screen` joins the two, and the agents and the coach think in `processes`.
"""

import os

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")  # pygame would greet on stdout
