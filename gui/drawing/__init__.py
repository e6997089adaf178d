"""Paints the modes with pygame."""
