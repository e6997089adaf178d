"""Agents: anything with `choose(view) -> Move`."""
