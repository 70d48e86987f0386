"""Drafts a first reach.toml."""
