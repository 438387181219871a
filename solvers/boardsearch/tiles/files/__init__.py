"""Instance files: their encodings, and the layouts in which boards circulate."""
