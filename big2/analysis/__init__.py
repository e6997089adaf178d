"""Thinking beyond reflex: beliefs about the hidden cards, search, levels of play, and the coach."""
