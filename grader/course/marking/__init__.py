"""People's decisions: making, importing and applying them."""
