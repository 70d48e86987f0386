"""Ways through those states, and their replays."""
