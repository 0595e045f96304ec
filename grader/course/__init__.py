"""Running a class: taking work in, storing results, marking, lateness and handing back."""
