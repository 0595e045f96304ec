"""Do each command's work, apart from reading its options and printing."""
