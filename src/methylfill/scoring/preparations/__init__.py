"""Steps that clocks apply to a sample before they weigh it."""
