"""The stacks and kernels of `idastar_batched`, one for each heuristic that it supports."""
