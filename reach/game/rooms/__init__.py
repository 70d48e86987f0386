"""The maps of a game, and how doors and seams join them."""
