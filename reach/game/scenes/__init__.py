"""A room as a player with certain flags meets it, and the chart that sums up its search."""
