"""What is wrong with a game, and why."""
