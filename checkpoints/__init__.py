"""The shipped agents, one for each preset."""
