"""What several test files share: the plain oracle, drivers and small runs."""
