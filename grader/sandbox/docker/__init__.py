"""The docker sandbox: the engine, our image, and its containers."""
