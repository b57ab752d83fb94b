"""How computers meet, and keep their logs the same."""
