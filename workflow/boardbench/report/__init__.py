"""The report: its findings, its tables and its pages."""
