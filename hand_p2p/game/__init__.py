"""Folds the log through the deck and the rules: what a seat sees, and what it signs next."""
