"""Fast kernels that fit only some tours."""
