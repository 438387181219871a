"""Reading and validating a study's YAML file."""
