"""Figures. Each figure is drawn from one table of data."""
