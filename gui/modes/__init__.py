"""What the window can be doing: playing, watching, reviewing. A mode holds state and draws nothing."""
