"""What a run tells its user: live progress, metrics and plots."""
