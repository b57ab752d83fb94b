"""Whole screens as typed, worded values. The page's types are generated from these."""
