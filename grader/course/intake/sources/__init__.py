"""Pick, from one student's files, the sources that are built."""
