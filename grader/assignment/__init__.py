"""An assignment folder, loaded and checked. The engine knows no assignment in particular."""
