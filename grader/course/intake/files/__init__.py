"""Read files and folders, on disk or in archives, and judge them by their names and bytes."""
