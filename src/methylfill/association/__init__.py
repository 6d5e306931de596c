"""Tests of each CpG against a trait, which stay valid whatever was not measured."""
