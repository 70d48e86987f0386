"""An edge's inputs played again, for its path and its timing window."""
