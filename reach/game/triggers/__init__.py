"""Flights whose rules change on the way, at a key, a switch or a checkpoint."""
