"""What any program needs, with nothing of Big 2 in it."""
