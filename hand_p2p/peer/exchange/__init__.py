"""What a peer asks of its library, and the exchange of games with the other laptops."""
