"""The two methods of `fast_count`."""
