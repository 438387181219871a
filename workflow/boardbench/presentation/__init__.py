"""What figures and the report both build on: a section's runs, tables, and escaping."""
