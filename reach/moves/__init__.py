"""The rules of movement, one move to a file. `tick` says what a move is."""
