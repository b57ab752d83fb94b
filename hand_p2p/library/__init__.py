"""The games and the groups' books in a player's folder."""
