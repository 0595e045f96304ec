"""Turn untrusted bytes and exact numbers into text, and read times."""
