"""What the moves can do, apart from any level."""
