"""Figures. Each draws one table."""
