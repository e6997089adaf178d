"""Networks as agents: their inputs, our architecture, and agent files."""
