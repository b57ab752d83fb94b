"""Finding tables by mDNS, and being found."""
