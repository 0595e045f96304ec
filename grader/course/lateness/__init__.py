"""Read hand-in times, and apply the late policy to them."""
