"""The subcommands that need neither the trainer nor the GUI, and the parser that all share."""
