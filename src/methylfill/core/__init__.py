"""The data model and the numerics that every floor shares."""
