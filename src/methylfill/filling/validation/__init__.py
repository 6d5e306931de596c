"""Hiding measured values, to measure the error of filling."""
