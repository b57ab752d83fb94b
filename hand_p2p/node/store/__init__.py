"""The files in a player's folder."""
