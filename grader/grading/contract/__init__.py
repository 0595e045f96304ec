"""What a kind of check is, what it may ask for, and what it is given."""
