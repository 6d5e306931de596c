"""Joining several inputs, and the CpGs of --target, into one matrix."""
