"""Read the files that people save, and write our own."""
