"""Charts joined into all the states that a game can be in."""
