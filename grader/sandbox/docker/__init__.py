"""The docker sandbox: the engine, our image, and a container per submission."""
