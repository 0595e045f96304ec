"""Make people's decisions, and import them from markers' files."""
