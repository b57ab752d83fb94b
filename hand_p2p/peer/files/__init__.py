"""What a computer keeps on its disk, so that it can return to a seat or a lobby."""
