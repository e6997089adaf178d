"""Bots in any language: programs that play through their standard input and output."""
