"""Methylation calls from sequencing."""
