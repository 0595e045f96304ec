"""Build the bundle to upload to Gradescope, and grade with it there."""
