"""Compiled kernels over arrays of games: the one implementation of the rules."""
