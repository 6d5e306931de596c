"""Matrices of betas, in text or in typed columns."""
