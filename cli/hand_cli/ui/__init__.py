"""The front ends. Each draws what the presenter gives it, and decides nothing."""
