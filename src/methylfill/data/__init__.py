"""Bundled data; NOTICE credits it."""
