"""What the browser, terminal and plain tables share, so that each of them only draws it."""
