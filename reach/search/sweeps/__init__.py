"""Ticks of spans for every choice of keys, from some sources to their edges."""
