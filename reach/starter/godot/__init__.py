"""Reads a player's moves from a Godot script, by stepping the script and watching the body."""
