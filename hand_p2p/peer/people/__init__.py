"""The people at a table: which screen is whose, who is here, and what they decide together."""
