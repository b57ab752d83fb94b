"""The one owner of the saved games, pads, ledgers and caches in a player's folder."""
