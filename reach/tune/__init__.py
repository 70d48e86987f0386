"""The page of `reach tune`, and the server behind it. `session` ties the parts together."""
