"""An assignment packed to be graded elsewhere: for students, and for Gradescope."""
