"""This package is the docker sandbox: the engine, our image, and its containers."""
