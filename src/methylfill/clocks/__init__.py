"""Epigenetic clocks."""
