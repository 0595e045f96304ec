"""Where student code runs. One runner does the work; docker, local and none only launch it."""
