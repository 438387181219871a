"""Fast kernels that fit only sliding tiles."""
