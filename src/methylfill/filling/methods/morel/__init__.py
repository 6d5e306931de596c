"""MOREL: each CpG is one example, from the samples that have it to the samples that lack it."""
