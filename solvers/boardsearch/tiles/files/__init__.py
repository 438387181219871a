"""The layouts in which tile boards circulate."""
