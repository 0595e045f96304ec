"""Write results in each format that people and programs read. Every report escapes for itself."""
