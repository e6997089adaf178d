"""PPO self-play training."""
