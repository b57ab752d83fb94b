"""Exchanging a group's book, and the game that a table goes on from, beside the play."""
