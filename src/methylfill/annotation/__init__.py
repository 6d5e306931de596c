"""Probes, platforms, positions and islands."""
