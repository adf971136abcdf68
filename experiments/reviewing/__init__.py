"""Looking at a result and deciding on it."""
