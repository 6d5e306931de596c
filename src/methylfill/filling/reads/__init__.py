"""Estimate sequenced cells from all reads: their own, their neighbours' and the other samples'."""
