"""Many games among agents: playing them, scoring and comparing the agents, and exporting the games."""
