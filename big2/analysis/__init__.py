"""The coach, and the training of the beliefs that it and search draw on."""
