"""The tables on this network, and why they may not be found."""
