"""A saved game, turn by turn, with its verdict and its review."""
