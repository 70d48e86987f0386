"""One tick for many players at once."""
