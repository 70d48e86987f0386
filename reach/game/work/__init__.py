"""The searches and replays of one scene."""
