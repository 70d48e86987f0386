"""Which sweeps a verdict needs, and the graph that they add up to."""
