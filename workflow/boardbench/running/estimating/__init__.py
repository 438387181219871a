"""Estimates the CPU time that a plan still needs, from stored runs or from a sample."""
