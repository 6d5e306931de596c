"""Ranking methods on hidden values."""
