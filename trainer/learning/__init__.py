"""Playing games and learning from them: rollouts, the PPO update and its checks."""
