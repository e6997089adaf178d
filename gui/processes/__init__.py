"""The processes in which agents think, so that the window never waits for them."""
