"""Problems that are defined by plain functions, through `search.problem`: ours and users' alike."""
