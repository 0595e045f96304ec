"""Student code runs here. One runner does the work; docker, local and none only launch it."""
