"""From one student's files to the sources that are built."""
