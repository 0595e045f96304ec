"""Files and folders, on disk or in archives, and what their names and bytes suggest."""
