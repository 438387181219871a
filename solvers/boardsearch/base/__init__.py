"""What every other part needs: errors, the notation of values, and the machine's limits."""
