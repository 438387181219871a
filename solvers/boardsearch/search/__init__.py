"""Search on any domain: the contract, the graph, the queues and the algorithms."""
