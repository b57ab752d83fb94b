"""The games that a player has saved: listing, finding and checking them."""
