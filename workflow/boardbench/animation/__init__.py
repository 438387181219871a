"""Pictures of a search, step by step, as a GIF or a page. Each problem draws its own frames."""
