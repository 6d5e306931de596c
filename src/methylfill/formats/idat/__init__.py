"""Illumina's raw intensities, and their preprocessing into betas."""
