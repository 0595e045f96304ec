"""Reading the files that people save, and writing our own."""
