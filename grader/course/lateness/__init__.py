"""Hand-in times, and what the late policy makes of them."""
