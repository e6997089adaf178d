"""Our network for play on any CPU: compiled, and with no need of torch."""
