"""Guessing the hidden cards, and trying moves out in deals of them. The coach builds on this too."""
